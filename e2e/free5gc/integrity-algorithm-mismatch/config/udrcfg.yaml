info:
  version: 1.1.0
  description: UDR initial local configuration
configuration:
  sbi:
    scheme: http
    registerIPv4: 10.100.200.11
    bindingIPv4: 10.100.200.11
    port: 8000
    tls:
      pem: cert/udr.pem
      key: cert/udr.key
  dbConnectorType: mongodb 
  mongodb:
    name: free5gc
    url: mongodb://10.100.200.5:27017
  nrfUri: http://10.100.200.10:8000
  nrfCertPem: cert/nrf.pem
logger:
  enable: true
  level: info
  reportCaller: false
