# The router output here is written for these tests.
schema_version: "1.0.0"
raw_id: RAW000003
raw_path: ../RAW000003-BGP_MAXIMUM_PREFIX_EXCEEDED_REPAIR.yml
fs_path: ../FS000003-BGP_MAXIMUM_PREFIX_EXCEEDED.yml
tests:
  - name: recovers
    alert_payload: { mode: strict, alert_vars: { neighbor_ip: 192.0.2.2, vrf_name: default, neighbor_as: "65002" } }
    responses:
      - step_id: "1"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Idle
           For address family: IPv4 Unicast
            Maximum prefixes allowed 3
            Peer had exceeded the max. no. of prefixes configured.
      - step_id: "2"
        command: show running-config
        output: |
          router bgp 65001
           neighbor 192.0.2.2 remote-as 65002
           address-family ipv4 unicast
            neighbor 192.0.2.2 maximum-prefix 3
      - step_id: "3"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Idle
           For address family: IPv4 Unicast
            Maximum prefixes allowed 3
            Peer had exceeded the max. no. of prefixes configured.
      - step_id: "4"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Established, up for 00:00:03
    expected:
      outcome: resolution
      action_ids: ["1b", "2a", "3b", "4a"]
  - name: is_denied
    alert_payload: { mode: strict, alert_vars: { neighbor_ip: 192.0.2.2, vrf_name: default, neighbor_as: "65002" } }
    responses:
      - step_id: "1"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Idle
           For address family: IPv4 Unicast
            Maximum prefixes allowed 3
            Peer had exceeded the max. no. of prefixes configured.
      - step_id: "2"
        command: show running-config
        output: |
          router bgp 65001
           neighbor 192.0.2.2 remote-as 65002
           address-family ipv4 unicast
            neighbor 192.0.2.2 maximum-prefix 3
    approvals: { default: DENIED }
    expected:
      outcome: escalation
      action_ids: ["1b", "2a"]
  - name: needs_no_clearing
    alert_payload: { mode: strict, alert_vars: { neighbor_ip: 192.0.2.2, vrf_name: default, neighbor_as: "65002" } }
    responses:
      - step_id: "1"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Idle
           For address family: IPv4 Unicast
            Maximum prefixes allowed 3
            Peer had exceeded the max. no. of prefixes configured.
      - step_id: "2"
        command: show running-config
        output: |
          router bgp 65001
           neighbor 192.0.2.2 remote-as 65002
           address-family ipv4 unicast
            neighbor 192.0.2.2 maximum-prefix 3
      - step_id: "3"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Established, up for 00:00:03
    expected:
      outcome: resolution
      action_ids: ["1b", "2a", "3a"]
  - name: has_options
    alert_payload: { mode: strict, alert_vars: { neighbor_ip: 192.0.2.2, vrf_name: default, neighbor_as: "65002" } }
    responses:
      - step_id: "1"
        command: show bgp vrf default neighbors 192.0.2.2
        output: |
          BGP neighbor is 192.0.2.2, remote AS 65002, local AS 65001, external link
            BGP state = Idle
           For address family: IPv4 Unicast
            Maximum prefixes allowed 3
            Peer had exceeded the max. no. of prefixes configured.
      - step_id: "2"
        command: show running-config
        output: |
          router bgp 65001
           neighbor 192.0.2.2 remote-as 65002
           address-family ipv4 unicast
            neighbor 192.0.2.2 maximum-prefix 3 restart 5
    expected:
      outcome: escalation
      action_ids: ["1b", "2b"]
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
