# Three regions. The largest cluster is not certified for card data.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: frankfurt
  labels: {compliance: pci}
spec:
  region: eu-central
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "64", memory: 256Gi, pods: "500"}
    allocated: {cpu: "8", memory: 32Gi, pods: "8"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: dublin
  labels: {compliance: pci}
spec:
  region: eu-west
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "16", memory: 64Gi, pods: "500"}
    allocated: {cpu: "4", memory: 16Gi, pods: "4"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: virginia
spec:
  region: us-east
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "128", memory: 512Gi, pods: "500"}
    allocated: {cpu: "16", memory: 64Gi, pods: "16"}
