title: A second version of the KMS interface
kep-number: 3299
owning-sig: sig-auth
status: implementable
stage: stable
milestone:
  alpha: "v1.25"
  beta: "v1.27"
  stable: "v1.29"
feature-gates:
  - name: KMSv2
