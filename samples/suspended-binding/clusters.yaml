apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris
status:
  apiEnablements:
    - groupVersion: batch/v1
      resources: [{name: jobs, kind: Job}]
  resourceSummary:
    allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
