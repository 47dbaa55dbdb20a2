info:
  version: 1.0.7
  description: SMF initial local configuration
configuration:
  smfName: SMF
  sbi:
    scheme: http
    registerIPv4: 10.100.200.18
    bindingIPv4: 10.100.200.18
    port: 8000
    tls:
      key: cert/smf.key
      pem: cert/smf.pem
  serviceNameList:
    - nsmf-pdusession
    - nsmf-event-exposure
    - nsmf-oam
  snssaiInfos:
    - sNssai:
        sst: 1
        sd: 010203
      dnnInfos:
        - dnn: internet
          dns:
            ipv4: 192.0.2.53
            ipv6: 2001:db8::53
    - sNssai:
        sst: 1
        sd: 112233
      dnnInfos:
        - dnn: internet
          dns:
            ipv4: 192.0.2.53
            ipv6: 2001:db8::53
  plmnList:
    - mcc: 999
      mnc: 70
  locality: area1
  pfcp:
    nodeID: 10.100.200.18
    listenAddr: 10.100.200.18
    externalAddr: 10.100.200.18
    assocFailAlertInterval: 10s
    assocFailRetryInterval: 30s
    heartbeatInterval: 10s
  userplaneInformation:
    upNodes:
      gNB1:
        type: AN
      UPF:
        type: UPF
        nodeID: 10.100.200.19
        addr: 10.100.200.19
        sNssaiUpfInfos:
          - sNssai:
              sst: 1
              sd: 010203
            dnnUpfInfoList:
              - dnn: internet
                pools:
                  - cidr: 10.60.0.0/16
                staticPools:
                  - cidr: 10.60.100.0/24
          - sNssai:
              sst: 1
              sd: 112233
            dnnUpfInfoList:
              - dnn: internet
                pools:
                  - cidr: 10.61.0.0/16
                staticPools:
                  - cidr: 10.61.100.0/24
        interfaces:
          - interfaceType: N3
            endpoints:
              - 10.100.200.19
            networkInstances:
              - internet
    links:
      - A: gNB1
        B: UPF
  t3591:
    enable: true
    expireTime: 16s
    maxRetryTimes: 3
  t3592:
    enable: true
    expireTime: 16s
    maxRetryTimes: 3
  nrfUri: http://10.100.200.10:8000
  nrfCertPem: cert/nrf.pem
  nwInstFqdnEncoding: true
  urrPeriod: 30
  urrThreshold: 500000
  requestedUnit: 1000
logger:
  enable: true
  level: info
  reportCaller: false
