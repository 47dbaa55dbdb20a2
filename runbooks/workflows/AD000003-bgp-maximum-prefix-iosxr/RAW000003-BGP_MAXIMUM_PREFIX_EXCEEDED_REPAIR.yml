workflow:
  metadata:
    name: BGP_MAXIMUM_PREFIX_EXCEEDED_REPAIR
    id: RAW000003
    alert_def_id: AD000003
    version: "1.0.0"
    description: Rolls back the last commit if it changed what the neighbour is sent, clears the session, and waits for it.
  inputs:
    - { name: neighbor_ip, source: "{{ alert_vars.neighbor_ip }}", type: string }
    - { name: vrf_name, source: "{{ alert_vars.vrf_name }}", type: string }
  steps:
    - step_id: "1"
      name: confirm_the_state
      description: Check that the session is down, and find the policy for what it is sent.
      validation:
        and:
          - eval_cli:
              commands: ["show bgp vrf {{ vrf_name }} neighbors {{ neighbor_ip }}"]
              pattern: 'BGP state = (\w+)'
              outputs:
                - { name: bgp_state, source: "{{ result.groups[0] }}", type: string }
          - eval_cli:
              commands: ["show bgp vrf {{ vrf_name }} neighbors {{ neighbor_ip }}"]
              pattern: 'Policy for outgoing advertisements is (\S+)'
              outputs:
                - { name: policy, source: "{{ result.groups[0] }}", type: string }
                - { name: has_policy, source: "{{ result.matched }}", type: boolean }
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
          name: down
          description: The session is down, and has an outgoing policy.
          conditions: [{ condition: "has_policy == True" }]
          action_groups:
            - actions:
                - goto: { step_id: "2" }
        - action_id: "1c"
          name: no_policy
          description: The neighbour is unknown, or has no outgoing policy.
          conditions: [{ condition: "default" }]
          action_groups:
            - actions:
                - escalate:
                    type: open_support_case
                    message: No outgoing policy is shown for {{ neighbor_ip }}, so no commit can be tied to the fault.
                    data:
                      commands: ["show bgp vrf {{ vrf_name }} summary"]

    - step_id: "2"
      name: roll_back_the_commit
      description: See whether the last commit changed that policy, and take it back.
      validation:
        eval_cli:
          commands: ["show configuration commit changes last 1"]
          pattern: 'route-policy {{ policy }}(\s|\()'
          outputs:
            - { name: is_relevant, source: "{{ result.matched }}", type: boolean }
      action_select:
        - action_id: "2a"
          name: changed_the_policy
          description: The last commit changed the policy {{ policy }}. Rolling back undoes all of that commit, so read it first.
          conditions: [{ condition: "is_relevant == True" }]
          action_groups:
            - actions:
                - exec_cli: { command: "rollback configuration last 1" }
                - wait: { duration: 2 }
                - goto: { step_id: "3" }
        - action_id: "2b"
          name: changed_something_else
          description: The last commit does not touch that policy.
          conditions: [{ condition: "default" }]
          action_groups:
            - actions:
                - escalate:
                    type: open_support_case
                    message: The last commit does not name the policy {{ policy }}. Look for an earlier one, or for a change to a prefix set that it uses.
                    data:
                      commands: ["show configuration commit list 10", "show rpl route-policy {{ policy }} detail"]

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
                - wait: { duration: 20 }
                - revalidate: {}
