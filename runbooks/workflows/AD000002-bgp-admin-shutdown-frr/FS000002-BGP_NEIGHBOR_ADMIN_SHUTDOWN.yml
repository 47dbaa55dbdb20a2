schema_version: "0.0.1"
metadata:
  name: BGP_NEIGHBOR_ADMIN_SHUTDOWN
  id: FS000002
  alert_def_id: AD000002
  version: "1.0.0"
  description: A BGP neighbour has been shut down in the configuration.
  severity: MAJOR
  component: BGP
  product_ids: [".*"]
  os_versions: ["FRR .*"]
  tags: [bgp, frr]
  created_date: "2027-01-01"
  modified_date: "2027-01-01"
  author: Dispatch
  repair_action_workflow_ref: BGP_NEIGHBOR_ADMIN_SHUTDOWN_REPAIR
conditions:
  logic: E1
  events:
    - event:
        id: E1
        type: syslog
        path: syslog
        message_type: ADJCHANGE
        message_sample: "BGP: [PXVXG-TFNNT] %ADJCHANGE: neighbor 192.0.2.2(peer) in vrf default Down Admin. shutdown"
        evaluation:
          type: regex
          value: '%ADJCHANGE: neighbor ([0-9a-fA-F.:]+)\S* in vrf (\S+) Down Admin\. shutdown'
          parameters:
            - { type: extract_to_variable, name: neighbor_ip, source: "match.group(1)" }
            - { type: extract_to_variable, name: vrf_name, source: "match.group(2)" }
        match_count: 1
        match_period: 0
        clear_event:
          pattern: '%ADJCHANGE: neighbor {{ neighbor_ip }}\S* in vrf {{ vrf_name }} Up'
          lookback_period: 300
