apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: dublin
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
    - groupVersion: batch/v1
      resources: [{name: jobs, kind: Job}]
  resourceSummary:
    allocatable: {cpu: "12", memory: 48Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
    - groupVersion: batch/v1
      resources: [{name: jobs, kind: Job}]
  resourceSummary:
    allocatable: {cpu: "12", memory: 48Gi, pods: "110"}
