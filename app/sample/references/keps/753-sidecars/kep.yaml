title: Sidecar containers
kep-number: 753
owning-sig: sig-node
status: implementable
stage: beta
milestone:
  alpha: "v1.28"
  beta: "v1.29"
feature-gates:
  - name: SidecarContainers
