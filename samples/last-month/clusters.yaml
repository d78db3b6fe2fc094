apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: dublin
  annotations:
    berth.dev/prices: "nvidia.com/gpu=2.1"
status:
  apiEnablements:
    - groupVersion: batch/v1
      resources: [{name: jobs, kind: Job}]
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "128", memory: 1Ti, nvidia.com/gpu: "8", pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris
  annotations:
    berth.dev/prices: "nvidia.com/gpu=2.4"
status:
  apiEnablements:
    - groupVersion: batch/v1
      resources: [{name: jobs, kind: Job}]
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "128", memory: 1Ti, nvidia.com/gpu: "8", pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: virginia
  annotations:
    berth.dev/prices: "nvidia.com/gpu=1.9"
status:
  apiEnablements:
    - groupVersion: batch/v1
      resources: [{name: jobs, kind: Job}]
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "128", memory: 1Ti, nvidia.com/gpu: "8", pods: "110"}
