apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: dublin}
spec: {region: eu-west}
status:
  apiEnablements:
    - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
  resourceSummary:
    allocatable: {cpu: "40", pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: frankfurt-new}
spec: {region: eu-central}
status:
  apiEnablements:
    - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
  resourceSummary:
    allocatable: {cpu: "64", pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: frankfurt-old}
spec: {region: eu-central}
status:
  apiEnablements:
    - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
  resourceSummary:
    allocatable: {cpu: "48", pods: "110"}
