# Two clusters with 8 GPUs each. Only virginia's are A100s.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: dublin
  labels: {gpu: t4}
status:
  apiEnablements:
    - groupVersion: batch/v1
      resources: [{name: jobs, kind: Job}]
  resourceSummary:
    allocatable: {cpu: "64", memory: 256Gi, nvidia.com/gpu: "8", pods: "110"}
    allocated: {cpu: "8", memory: 32Gi, nvidia.com/gpu: "2", pods: "10"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: virginia
  labels: {gpu: a100}
status:
  apiEnablements:
    - groupVersion: batch/v1
      resources: [{name: jobs, kind: Job}]
  resourceSummary:
    allocatable: {cpu: "64", memory: 256Gi, nvidia.com/gpu: "8", pods: "110"}
    allocated: {cpu: "2", memory: 8Gi, pods: "6"}
