info:
  version: 1.0.3
  description: UDM initial local configuration
configuration:
  serviceNameList:
    - nudm-sdm
    - nudm-uecm
    - nudm-ueau
    - nudm-ee
    - nudm-pp
  sbi:
    scheme: http
    registerIPv4: 10.100.200.12
    bindingIPv4: 10.100.200.12
    port: 8000
    tls:
      pem: cert/udm.pem
      key: cert/udm.key
  nrfUri: http://10.100.200.10:8000
  nrfCertPem: cert/nrf.pem
  SuciProfile:
    - ProtectionScheme: 1
      PrivateKey: REDACTED
      PublicKey: 38b06f92a5689c4cc377c043e54b50b6dc373eebe24a12894f09c58c388b1152
logger:
  enable: true
  level: info
  reportCaller: false
