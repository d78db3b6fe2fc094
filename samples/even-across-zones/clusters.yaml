apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris-a1
spec:
  region: eu-west
  zones: [eu-west-a]
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "64", memory: 256Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris-a2
spec:
  region: eu-west
  zones: [eu-west-a]
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "48", memory: 192Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris-b
spec:
  region: eu-west
  zones: [eu-west-b]
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris-c
spec:
  region: eu-west
  zones: [eu-west-c]
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
