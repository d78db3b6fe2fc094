apiVersion: kubeflow.org/v1
kind: Notebook
metadata:
  name: explore
  namespace: ml
spec:
  template:
    spec:
      nodeSelector: {gpu-model: v100}
      containers:
        - name: notebook
          image: example.com/notebook:1
          resources:
            requests: {cpu: "4", memory: 16Gi}
            limits: {nvidia.com/gpu: 2}
