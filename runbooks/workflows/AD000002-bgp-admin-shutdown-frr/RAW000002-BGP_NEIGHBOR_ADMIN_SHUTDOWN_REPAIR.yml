workflow:
  metadata:
    name: BGP_NEIGHBOR_ADMIN_SHUTDOWN_REPAIR
    id: RAW000002
    alert_def_id: AD000002
    version: "1.0.0"
    description: Confirms the shutdown in the state and in the configuration, removes it, and waits for the session.
  inputs:
    - { name: neighbor_ip, source: "{{ alert_vars.neighbor_ip }}", type: string }
    - { name: vrf_name, source: "{{ alert_vars.vrf_name }}", type: string }
  steps:
    - step_id: "1"
      name: confirm_the_state
      description: Check that the session is down, and for this reason.
      validation:
        and:
          - eval_cli:
              commands: ["show bgp vrf {{ vrf_name }} neighbors {{ neighbor_ip }}"]
              pattern: 'BGP state = (\w+)'
              outputs:
                - { name: bgp_state, source: "{{ result.groups[0] }}", type: string }
          - eval_cli:
              commands: ["show bgp vrf {{ vrf_name }} neighbors {{ neighbor_ip }}"]
              pattern: "Administratively shut down"
              outputs:
                - { name: is_shut_down, source: "{{ result.matched }}", type: boolean }
      action_select:
        - action_id: "1a"
          name: already_up
          description: The session is up, so there is nothing to repair.
          conditions: [{ condition: 'bgp_state == "Established"' }]
          action_groups:
            - actions:
                - resolve:
                    message: The session with {{ neighbor_ip }} is already Established. Nothing was changed.
        - action_id: "1b"
          name: shut_down
          description: The router says that the neighbour is administratively shut down.
          conditions: [{ condition: "is_shut_down == True" }]
          action_groups:
            - actions:
                - goto: { step_id: "2" }
        - action_id: "1c"
          name: down_for_another_reason
          description: The neighbour is unknown, or down for another reason.
          conditions: [{ condition: "default" }]
          action_groups:
            - actions:
                - escalate:
                    type: open_support_case
                    message: The neighbour {{ neighbor_ip }} is not administratively shut down, so this workflow does not apply.
                    data:
                      commands: ["show bgp vrf {{ vrf_name }} summary"]

    - step_id: "2"
      name: remove_the_shutdown
      description: Find the shutdown in the configuration, and take it out.
      validation:
        eval_cli:
          commands: ["show running-config"]
          pattern: '(?m)^router bgp (\d+)( vrf {{ vrf_name }})?\n(?: .*\n)*? neighbor {{ neighbor_ip }} shutdown'
          outputs:
            - { name: local_as, source: "{{ result.groups[0] }}", type: integer }
            - { name: configured, source: "{{ result.matched }}", type: boolean }
      action_select:
        - action_id: "2a"
          name: in_the_default_vrf
          description: The shutdown is configured on this neighbour, and removing it lets the session come up. Check first that nobody is still working on it.
          conditions: [{ condition: 'configured and vrf_name == "default"' }]
          action_groups:
            - actions:
                - config_cli:
                    commands:
                      - "router bgp {{ local_as }}"
                      - " no neighbor {{ neighbor_ip }} shutdown"
                - wait: { duration: 2 }
                - goto: { step_id: "3" }
        - action_id: "2b"
          name: in_another_vrf
          description: The shutdown is configured on this neighbour, and removing it lets the session come up. Check first that nobody is still working on it.
          conditions: [{ condition: "configured" }]
          action_groups:
            - actions:
                - config_cli:
                    commands:
                      - "router bgp {{ local_as }} vrf {{ vrf_name }}"
                      - " no neighbor {{ neighbor_ip }} shutdown"
                - wait: { duration: 2 }
                - goto: { step_id: "3" }
        - action_id: "2c"
          name: not_on_the_neighbour
          description: The neighbour has no shutdown of its own.
          conditions: [{ condition: "default" }]
          action_groups:
            - actions:
                - escalate:
                    type: open_support_case
                    message: The shutdown is not configured on {{ neighbor_ip }} itself. It may come from a group, or from the whole BGP process.

    - step_id: "3"
      name: verify_the_session
      description: Wait for the session to come up.
      validation:
        eval_cli:
          commands: ["show bgp vrf {{ vrf_name }} neighbors {{ neighbor_ip }}"]
          pattern: 'BGP state = (\w+)'
          outputs:
            - { name: bgp_state, source: "{{ result.groups[0] }}", type: string }
      action_select:
        - action_id: "3a"
          name: established
          description: The session is Established.
          conditions: [{ condition: 'bgp_state == "Established"' }]
          action_groups:
            - actions:
                - resolve:
                    message: The session with {{ neighbor_ip }} is Established again.
        - action_id: "3b"
          name: not_yet
          description: The session is not up yet.
          conditions: [{ condition: "default" }]
          action_groups:
            - actions:
                - wait: { duration: 10 }
                - revalidate: {}
