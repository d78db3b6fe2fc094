apiVersion: v1
kind: Node
metadata:
  name: gpu-1
  labels: {gpu-model: v100}
status:
  allocatable: {cpu: "16", memory: 64Gi, nvidia.com/gpu: "2", pods: "30"}
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-2
  labels: {gpu-model: v100}
status:
  allocatable: {cpu: "16", memory: 64Gi, nvidia.com/gpu: "2", pods: "30"}
