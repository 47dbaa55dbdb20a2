schema_version: "0.0.1"
metadata:
  name: BGP_MAXIMUM_PREFIX_EXCEEDED
  id: FS000003
  alert_def_id: AD000003
  version: "1.0.0"
  description: A neighbour has closed the session because this router advertised more prefixes than it allows.
  severity: MAJOR
  component: BGP
  product_ids: [".*"]
  os_versions: ["IOS.XR .*"]
  tags: [bgp, iosxr]
  created_date: "2027-01-01"
  modified_date: "2027-01-01"
  author: Dispatch
  repair_action_workflow_ref: BGP_MAXIMUM_PREFIX_EXCEEDED_REPAIR
conditions:
  logic: E1
  events:
    - event:
        id: E1
        type: syslog
        path: syslog
        message_type: ROUTING-BGP-5-ADJCHANGE
        message_sample: "bgp[1090]: %ROUTING-BGP-5-ADJCHANGE : neighbor 192.0.2.2 Down - BGP Notification received, maximum number of prefixes reached (VRF: default) (AS: 65002)"
        evaluation:
          type: regex
          value: '%ROUTING-BGP-5-ADJCHANGE\s*: neighbor (\S+) Down - BGP Notification received, maximum number of prefixes reached.*\(VRF: (\S+)\) \(AS: (\S+)\)'
          parameters:
            - { type: extract_to_variable, name: neighbor_ip, source: "match.group(1)" }
            - { type: extract_to_variable, name: vrf_name, source: "match.group(2)" }
            - { type: extract_to_variable, name: neighbor_as, source: "match.group(3)" }
        match_count: 1
        match_period: 0
        clear_event:
          pattern: 'ADJCHANGE\s*: neighbor {{ neighbor_ip }} Up \(VRF: {{ vrf_name }}\)'
          lookback_period: 300
