logger:
  level: info
global:
  max:
    ue: 64
upf:
  pfcp:
    server:
      - address: 10.100.200.19
  gtpu:
    server:
      - address: 10.100.200.19
  session:
    - subnet: 10.60.0.0/15
      gateway: 10.61.255.254
