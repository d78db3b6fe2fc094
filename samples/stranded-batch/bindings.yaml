# The older job runs on any GPU.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: embed-job
  namespace: ml
  creationTimestamp: "2026-03-01T09:00:00Z"
spec:
  resource: {apiVersion: batch/v1, kind: Job, namespace: ml, name: embed}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: "4", memory: 16Gi, nvidia.com/gpu: "1"}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Aggregated
---
# The newer job needs all 8 A100s.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: train-job
  namespace: ml
  creationTimestamp: "2026-03-01T09:00:05Z"
spec:
  resource: {apiVersion: batch/v1, kind: Job, namespace: ml, name: train}
  replicas: 2
  replicaRequirements:
    resourceRequest: {cpu: "16", memory: 64Gi, nvidia.com/gpu: "4"}
  placement:
    clusterAffinity:
      labelSelector:
        matchLabels: {gpu: a100}
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Aggregated
