apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: dublin
status:
  apiEnablements:
    - groupVersion: kubeflow.org/v1
      resources: [{name: notebooks, kind: Notebook}]
  resourceSummary:
    allocatable: {cpu: "16", memory: 64Gi, nvidia.com/gpu: "8", pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris
status:
  apiEnablements:
    - groupVersion: kubeflow.org/v1
      resources: [{name: notebooks, kind: Notebook}]
  resourceSummary:
    allocatable: {cpu: "32", memory: 128Gi, nvidia.com/gpu: "4", pods: "110"}
    allocated: {cpu: "4", memory: 16Gi, nvidia.com/gpu: "2", pods: "2"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: virginia
status:
  apiEnablements:
    - groupVersion: kubeflow.org/v1
      resources: [{name: notebooks, kind: Notebook}]
  resourceSummary:
    allocatable: {cpu: "16", memory: 64Gi, nvidia.com/gpu: "2", pods: "110"}
