title: Consistent reads from the cache
kep-number: 2340
owning-sig: sig-api-machinery
status: implementable
stage: beta
milestone:
  alpha: "v1.28"
  beta: "v1.31"
feature-gates:
  - name: ConsistentListFromCache
