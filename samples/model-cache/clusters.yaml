apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: dublin
  labels: {gpu: t4}
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: statefulsets, kind: StatefulSet}]
  resourceSummary:
    allocatable: {cpu: "64", memory: 256Gi, nvidia.com/gpu: "8", pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: statefulsets, kind: StatefulSet}]
  resourceSummary:
    allocatable: {cpu: "64", memory: 256Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: virginia
  labels: {gpu: a100}
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: statefulsets, kind: StatefulSet}]
  resourceSummary:
    allocatable: {cpu: "64", memory: 256Gi, nvidia.com/gpu: "8", pods: "110"}
