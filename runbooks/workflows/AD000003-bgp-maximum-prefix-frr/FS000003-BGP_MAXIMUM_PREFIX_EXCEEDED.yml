schema_version: "0.0.1"
metadata:
  name: BGP_MAXIMUM_PREFIX_EXCEEDED
  id: FS000003
  alert_def_id: AD000003
  version: "1.0.0"
  description: A neighbour has sent more prefixes than this router allows it, and the session is down.
  severity: MAJOR
  component: BGP
  product_ids: [".*"]
  os_versions: ["FRR .*"]
  tags: [bgp, frr]
  created_date: "2027-01-01"
  modified_date: "2027-01-01"
  author: Dispatch
  repair_action_workflow_ref: BGP_MAXIMUM_PREFIX_EXCEEDED_REPAIR
conditions:
  # Only the second line names the VRF.
  logic: E1 AND E2
  logic_lookback_time: 10
  events:
    - event:
        id: E1
        type: syslog
        path: syslog
        message_type: MAXPFXEXCEED
        message_sample: "BGP: %MAXPFXEXCEED: No. of IPv4 Unicast prefix received from 192.0.2.2(peer) 4 exceed, limit 3"
        evaluation:
          type: regex
          value: '%MAXPFXEXCEED: .* received from ([0-9a-fA-F.:]+)\S* \d+ exceed'
          parameters:
            - { type: extract_to_variable, name: neighbor_ip, source: "match.group(1)" }
        match_count: 1
        match_period: 0
    - event:
        id: E2
        type: syslog
        path: syslog
        message_type: ADJCHANGE
        message_sample: "BGP: %ADJCHANGE: neighbor 192.0.2.2(peer) in vrf default Down BGP Notification send"
        evaluation:
          type: regex
          value: '%ADJCHANGE: neighbor ([0-9a-fA-F.:]+)\S* in vrf (\S+) Down'
          parameters:
            - { type: extract_to_variable, name: neighbor_ip, source: "match.group(1)" }
            - { type: extract_to_variable, name: vrf_name, source: "match.group(2)" }
        match_count: 1
        match_period: 0
        clear_event:
          pattern: '%ADJCHANGE: neighbor {{ neighbor_ip }}\S* in vrf {{ vrf_name }} Up'
          lookback_period: 300
