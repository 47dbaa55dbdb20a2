supi: 'imsi-999700007021002'
mcc: '999'
mnc: '70'
protectionScheme: 0
homeNetworkPublicKey: 'b7f9cc9c5b89c14aaccb6bdf8a34f840fc14176df195dc52b68c8b46c0dec367'
homeNetworkPublicKeyId: 1
routingIndicator: '0000'
key: 'f668ca1a17f16c3116d9a106517461fb'
op: '4e001faa98e409d0b8a80beaf3076bca'
opType: 'OPC'
amf: '8000'
imei: '001001000210020'
imeiSv: '0010010002100201'
tunNetmask: '255.255.255.0'
useNamespace: false
nsNamePrefix: 'ueransim'
gnbSearchList:
  - 10.100.200.30
uacAic:
  mps: false
  mcs: false
uacAcc:
  normalClass: 0
  class11: false
  class12: false
  class13: false
  class14: false
  class15: false
sessions:
  - type: 'IPv4'
    apn: 'internet'
    slice:
      sst: 0x01
      sd: 0x010203
configured-nssai:
  - sst: 0x01
    sd: 0x010203
default-nssai:
  - sst: 1
    sd: 0x010203
integrity:
  IA1: true
  IA2: true
  IA3: true
ciphering:
  EA1: true
  EA2: true
  EA3: true
integrityMaxRate:
  uplink: 'full'
  downlink: 'full'
