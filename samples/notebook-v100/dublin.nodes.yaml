apiVersion: v1
kind: Node
metadata:
  name: gpu-1
  labels: {gpu-model: t4}
status:
  allocatable: {cpu: "16", memory: 64Gi, nvidia.com/gpu: "8", pods: "30"}
