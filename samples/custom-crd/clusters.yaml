apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: dublin
status:
  apiEnablements:
    - groupVersion: search.example.com/v1
      resources: [{name: searchclusters, kind: SearchCluster}]
  resourceSummary:
    allocatable: {cpu: "8", memory: 64Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris
status:
  apiEnablements:
    - groupVersion: search.example.com/v1
      resources: [{name: searchclusters, kind: SearchCluster}]
  resourceSummary:
    allocatable: {cpu: "32", memory: 128Gi, pods: "110"}
