title: A least number of domains for spreading pods
kep-number: 3022
owning-sig: sig-scheduling
status: implementable
stage: stable
milestone:
  alpha: "v1.24"
  beta: "v1.25"
  stable: "v1.30"
feature-gates:
  - name: MinDomainsInPodTopologySpread
