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
      PublicKey: b7f9cc9c5b89c14aaccb6bdf8a34f840fc14176df195dc52b68c8b46c0dec367
logger:
  enable: true
  level: info
  reportCaller: false
