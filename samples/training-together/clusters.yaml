apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: dublin
status:
  apiEnablements:
    - groupVersion: kubeflow.org/v1
      resources: [{name: pytorchjobs, kind: PyTorchJob}]
  resourceSummary:
    allocatable: {cpu: "128", memory: 512Gi, nvidia.com/gpu: "8", pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: virginia
status:
  apiEnablements:
    - groupVersion: kubeflow.org/v1
      resources: [{name: pytorchjobs, kind: PyTorchJob}]
  resourceSummary:
    allocatable: {cpu: "44", memory: 192Gi, nvidia.com/gpu: "10", pods: "110"}
