supi: 'imsi-999700007015003'
mcc: '999'
mnc: '70'
protectionScheme: 0
homeNetworkPublicKey: 'b7f9cc9c5b89c14aaccb6bdf8a34f840fc14176df195dc52b68c8b46c0dec367'
homeNetworkPublicKeyId: 1
routingIndicator: '0000'
key: '0722b5997c757809c4c09ef6ea2b0b13'
op: 'c291ce946e8f052081b223cfd6febea8'
opType: 'OPC'
amf: '8000'
imei: '001001000150030'
imeiSv: '0010010001500301'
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
    apn: 'factory'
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
