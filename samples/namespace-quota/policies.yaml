apiVersion: policy.karmada.io/v1alpha1
kind: FederatedResourceQuota
metadata:
  name: research
  namespace: research
spec:
  overall:
    cpu: "20"
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: jobs
  namespace: research
spec:
  resourceSelectors:
    - apiVersion: batch/v1
      kind: Job
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Aggregated
