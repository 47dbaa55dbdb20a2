info:
  version: 1.0.2
  description: NRF initial local configuration
configuration:
  MongoDBName: free5gc
  MongoDBUrl: mongodb://10.100.200.5:27017
  sbi:
    scheme: http
    registerIPv4: 10.100.200.10
    bindingIPv4: 10.100.200.10
    port: 8000
    cert:
      pem: cert/nrf.pem
      key: cert/nrf.key
    rootcert:
      pem: cert/root.pem
      key: cert/root.key
    oauth: false
  DefaultPlmnId:
    mcc: 999
    mnc: 70
  serviceNameList:
    - nnrf-nfm
    - nnrf-disc
logger:
  enable: true
  level: info
  reportCaller: false
