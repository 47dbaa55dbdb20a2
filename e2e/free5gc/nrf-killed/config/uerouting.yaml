info:
  version: 1.0.7
  description: Routing information for UE
