apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: pretrain
  namespace: ml
  labels: {experiment: ranker}
  creationTimestamp: "2026-03-01T09:00:00Z"
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers:
            - name: pytorch
              image: example.com/pytorch:1
              resources:
                requests: {cpu: "4", memory: 16Gi}
                limits: {nvidia.com/gpu: 1}
    Worker:
      replicas: 3
      template:
        spec:
          containers:
            - name: pytorch
              image: example.com/pytorch:1
              resources:
                requests: {cpu: "4", memory: 16Gi}
                limits: {nvidia.com/gpu: 1}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: distill
  namespace: ml
  labels: {experiment: ranker}
  creationTimestamp: "2026-03-01T09:01:00Z"
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers:
            - name: pytorch
              image: example.com/pytorch:1
              resources:
                requests: {cpu: "4", memory: 16Gi}
                limits: {nvidia.com/gpu: 1}
    Worker:
      replicas: 5
      template:
        spec:
          containers:
            - name: pytorch
              image: example.com/pytorch:1
              resources:
                requests: {cpu: "4", memory: 16Gi}
                limits: {nvidia.com/gpu: 1}
