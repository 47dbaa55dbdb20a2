# The router output here is written for these tests.
schema_version: "1.0.0"
raw_id: RAW000002
raw_path: ../RAW000002-BGP_NEIGHBOR_ADMIN_SHUTDOWN_REPAIR.yml
fs_path: ../FS000002-BGP_NEIGHBOR_ADMIN_SHUTDOWN.yml
tests:
  - name: recovers
    alert_payload: { mode: strict, alert_vars: { neighbor_ip: 192.0.2.2, vrf_name: default, neighbor_as: "65002" } }
    responses:
      - step_id: "1"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Idle (Admin)
      - step_id: "2"
        command: show running-config router bgp
        output: |
          router bgp 65001
           neighbor 192.0.2.2
            remote-as 65002
            shutdown
           !
      - step_id: "3"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Active
      - step_id: "3"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Established, up for 00:00:03
    expected:
      outcome: resolution
      action_ids: ["1b", "2a", "3b", "3a"]
  - name: is_denied
    alert_payload: { mode: strict, alert_vars: { neighbor_ip: 192.0.2.2, vrf_name: default, neighbor_as: "65002" } }
    responses:
      - step_id: "1"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Idle (Admin)
      - step_id: "2"
        command: show running-config router bgp
        output: |
          router bgp 65001
           neighbor 192.0.2.2
            remote-as 65002
            shutdown
           !
    approvals: { default: DENIED }
    expected:
      outcome: escalation
      action_ids: ["1b", "2a"]
  - name: is_already_up
    alert_payload: { mode: strict, alert_vars: { neighbor_ip: 192.0.2.2, vrf_name: default, neighbor_as: "65002" } }
    responses:
      - step_id: "1"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Established, up for 00:00:03
    expected:
      outcome: resolution
      action_ids: ["1a"]
  - name: is_down_for_another_reason
    alert_payload: { mode: strict, alert_vars: { neighbor_ip: 192.0.2.2, vrf_name: default, neighbor_as: "65002" } }
    responses:
      - step_id: "1"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Active
    expected:
      outcome: escalation
      action_ids: ["1c"]
  - name: is_shut_down_elsewhere
    alert_payload: { mode: strict, alert_vars: { neighbor_ip: 192.0.2.2, vrf_name: default, neighbor_as: "65002" } }
    responses:
      - step_id: "1"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Idle (Admin)
      - step_id: "2"
        command: show running-config router bgp
        output: |
          router bgp 65001
           neighbor 192.0.2.2
            remote-as 65002
           !
           neighbor 192.0.2.6
            shutdown
           !
    expected:
      outcome: escalation
      action_ids: ["1b", "2c"]
  - name: stays_down
    alert_payload: { mode: strict, alert_vars: { neighbor_ip: 192.0.2.2, vrf_name: default, neighbor_as: "65002" } }
    responses:
      - step_id: "1"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Idle (Admin)
      - step_id: "2"
        command: show running-config router bgp
        output: |
          router bgp 65001
           neighbor 192.0.2.2
            remote-as 65002
            shutdown
           !
      - step_id: "3"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Active
    expected:
      outcome: escalation
      action_ids: ["1b", "2a", "3b", "3b", "3b", "3b", "3b", "3b", "3b"]
  - name: recovers_in_a_vrf
    alert_payload: { mode: strict, alert_vars: { neighbor_ip: 192.0.2.2, vrf_name: blue, neighbor_as: "65002" } }
    responses:
      - step_id: "1"
        command: show bgp vrf blue neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Idle (Admin)
      - step_id: "2"
        command: show running-config router bgp
        output: |
          router bgp 65001
           vrf blue
            neighbor 192.0.2.2
             shutdown
            !
      - step_id: "3"
        command: show bgp vrf blue neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Established, up for 00:00:03
    expected:
      outcome: resolution
      action_ids: ["1b", "2b", "3a"]
