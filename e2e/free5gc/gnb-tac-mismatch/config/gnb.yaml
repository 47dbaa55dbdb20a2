mcc: '999'          # Mobile Country Code value
mnc: '70'           # Mobile Network Code value (2 or 3 digits)
nci: '0x000000010'  # NR Cell Identity (36-bit)
idLength: 32        # NR gNB ID length in bits [22...32]
tac: 1              # Tracking Area Code
linkIp: 10.100.200.30   # gNB's local IP address for Radio Link Simulation (Usually same with local IP)
ngapIp: 10.100.200.30   # gNB's local IP address for N2 Interface (Usually same with local IP)
gtpIp: 10.100.200.30    # gNB's local IP address for N3 Interface (Usually same with local IP)
amfConfigs:
  - address: 10.100.200.17
    port: 38412
slices:
  - sst: 0x1
    sd: 0x010203
  - sst: 0x1
    sd: 0x112233
ignoreStreamIds: true
cellAccessType: nr
