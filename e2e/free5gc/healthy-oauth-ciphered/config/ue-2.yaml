supi: 'imsi-999700007002002'
mcc: '999'
mnc: '70'
protectionScheme: 1
homeNetworkPublicKey: 'b7f9cc9c5b89c14aaccb6bdf8a34f840fc14176df195dc52b68c8b46c0dec367'
homeNetworkPublicKeyId: 1
routingIndicator: '0000'
key: '77c7842c802c8d26ff7d11bd63bdbe2b'
op: '9b9ec5f003f776b830e8969b42b8adb4'
opType: 'OPC'
amf: '8000'
imei: '001001000020020'
imeiSv: '0010010000200201'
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
