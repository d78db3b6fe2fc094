# Cheap, and small.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris
  annotations:
    berth.dev/prices: "cpu=0.01, memory=0.002"
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "96", memory: 384Gi, pods: "500"}
---
# Its memory is cheap.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: dublin
  annotations:
    berth.dev/prices: "cpu=0.04, memory=0.001"
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "64", memory: 1024Gi, pods: "500"}
---
# The most room, at the highest prices.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: virginia
  annotations:
    berth.dev/prices: "cpu=0.05, memory=0.006"
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "512", memory: 2048Gi, pods: "500"}
