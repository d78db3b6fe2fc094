apiVersion: v1
kind: Pod
metadata:
  name: serve-0
  namespace: ml
spec:
  nodeName: gpu-1
  containers:
    - name: serve
      image: example.com/serve:1
      resources:
        requests: {cpu: "2", memory: 8Gi}
        limits: {nvidia.com/gpu: 1}
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: serve-1
  namespace: ml
spec:
  nodeName: gpu-2
  containers:
    - name: serve
      image: example.com/serve:1
      resources:
        requests: {cpu: "2", memory: 8Gi}
        limits: {nvidia.com/gpu: 1}
status:
  phase: Running
