workflow:
  metadata:
    name: BGP_MAXIMUM_PREFIX_EXCEEDED_REPAIR
    id: RAW000003
    alert_def_id: AD000003
    version: "1.0.0"
    description: Confirms that the limit on this router tripped, raises it, clears the session, and waits for it.
  inputs:
    - { name: neighbor_ip, source: "{{ alert_vars.neighbor_ip }}", type: string }
    - { name: vrf_name, source: "{{ alert_vars.vrf_name }}", type: string }
  steps:
    - step_id: "1"
      name: confirm_the_trip
      description: Check that the session is down because of the limit on this router.
      validation:
        and:
          - eval_cli:
              commands: ["show bgp vrf {{ vrf_name }} neighbors {{ neighbor_ip }}"]
              pattern: 'BGP state = (\w+)'
              outputs:
                - { name: bgp_state, source: "{{ result.groups[0] }}", type: string }
          - eval_cli:
              commands: ["show bgp vrf {{ vrf_name }} neighbors {{ neighbor_ip }}"]
              pattern: "Peer had exceeded the max"
              outputs:
                - { name: has_tripped, source: "{{ result.matched }}", type: boolean }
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
          name: tripped
          description: The router says that the neighbour exceeded its limit.
          conditions: [{ condition: "has_tripped == True" }]
          action_groups:
            - actions:
                - goto: { step_id: "2" }
        - action_id: "1c"
          name: not_this_limit
          description: The neighbour is unknown, or down for another reason.
          conditions: [{ condition: "default" }]
          action_groups:
            - actions:
                - escalate:
                    type: open_support_case
                    message: No limit on this router holds {{ neighbor_ip }} down. If the limit is the far end's, advertise less, and ask its operator to clear the session.
                    data:
                      commands: ["show bgp vrf {{ vrf_name }} summary"]

    - step_id: "2"
      name: raise_the_limit
      description: Find the limit in the configuration, and raise it.
      validation:
        eval_cli:
          commands: ["show running-config"]
          pattern: '(?m)^router bgp (\d+)(?: vrf {{ vrf_name }})?\n(?: .*\n)*? address-family (ipv[46]) unicast\n(?:  .*\n)*?  neighbor {{ neighbor_ip }} maximum-prefix (\d+)$'
          outputs:
            - { name: local_as, source: "{{ result.groups[0] }}", type: integer }
            - { name: family, source: "{{ result.groups[1] }}", type: string }
            - { name: limit, source: "{{ result.groups[2] }}", type: integer }
            - { name: configured, source: "{{ result.matched }}", type: boolean }
      action_select:
        - action_id: "2a"
          name: on_the_neighbour
          description: The neighbour sent more than its limit of {{ limit }} prefixes. Ten times that lets the session up, and still stops a full leak. Check first that the growth is real.
          conditions: [{ condition: "configured" }]
          action_groups:
            - actions:
                - config_cli:
                    commands:
                      - "router bgp {{ local_as }} vrf {{ vrf_name }}"
                      - " address-family {{ family }} unicast"
                      - "  neighbor {{ neighbor_ip }} maximum-prefix {{ limit }}0"
                - goto: { step_id: "3" }
        - action_id: "2b"
          name: not_a_plain_limit
          description: The limit comes from a group, or has options that a new line would lose.
          conditions: [{ condition: "default" }]
          action_groups:
            - actions:
                - escalate:
                    type: open_support_case
                    message: The limit for {{ neighbor_ip }} is not a plain one on the neighbour itself, so it has to be changed by hand.

    - step_id: "3"
      name: clear_the_session
      description: A session that tripped the limit stays down until it is cleared.
      validation:
        eval_cli:
          commands: ["show bgp vrf {{ vrf_name }} neighbors {{ neighbor_ip }}"]
          pattern: 'BGP state = (\w+)'
          outputs:
            - { name: bgp_state, source: "{{ result.groups[0] }}", type: string }
      action_select:
        - action_id: "3a"
          name: came_up_by_itself
          description: The session is up again, and clearing it would only drop it.
          conditions: [{ condition: 'bgp_state == "Established"' }]
          action_groups:
            - actions:
                - resolve:
                    message: The session with {{ neighbor_ip }} is Established again.
        - action_id: "3b"
          name: still_down
          description: The session is still down, and clearing it makes this router try again.
          conditions: [{ condition: "default" }]
          action_groups:
            - actions:
                - exec_cli: { command: "clear bgp vrf {{ vrf_name }} {{ neighbor_ip }}" }
                - wait: { duration: 2 }
                - goto: { step_id: "4" }

    - step_id: "4"
      name: verify_the_session
      description: Wait for the session to come up.
      validation:
        eval_cli:
          commands: ["show bgp vrf {{ vrf_name }} neighbors {{ neighbor_ip }}"]
          pattern: 'BGP state = (\w+)'
          outputs:
            - { name: bgp_state, source: "{{ result.groups[0] }}", type: string }
      action_select:
        - action_id: "4a"
          name: established
          description: The session is Established.
          conditions: [{ condition: 'bgp_state == "Established"' }]
          action_groups:
            - actions:
                - resolve:
                    message: The session with {{ neighbor_ip }} is Established again.
        - action_id: "4b"
          name: not_yet
          description: The session is not up yet.
          conditions: [{ condition: "default" }]
          action_groups:
            - actions:
                - wait: { duration: 10 }
                - revalidate: {}
