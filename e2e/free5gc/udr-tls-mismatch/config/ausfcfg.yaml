info:
  version: 1.0.3
  description: AUSF initial local configuration
configuration:
  sbi:
    scheme: http
    registerIPv4: 10.100.200.13
    bindingIPv4: 10.100.200.13
    port: 8000
    tls:
      pem: cert/ausf.pem
      key: cert/ausf.key
  serviceNameList:
    - nausf-auth
  nrfUri: http://10.100.200.10:8000
  nrfCertPem: cert/nrf.pem
  plmnSupportList:
    - mcc: 999
      mnc: 70
    - mcc: 001
      mnc: 01
  groupId: ausfGroup001
  eapAkaSupiImsiPrefix: false
logger:
  enable: true
  level: info
  reportCaller: false
