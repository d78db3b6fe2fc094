apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: lisbon
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
    - groupVersion: v1
      resources: [{name: configmaps, kind: ConfigMap}]
  resourceSummary:
    allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
