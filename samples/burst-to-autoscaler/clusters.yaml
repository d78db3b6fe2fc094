apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: own
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "24", memory: 96Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: cloud
  annotations:
    berth.dev/headroom: "cpu=200, memory=800Gi, pods=500"
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
