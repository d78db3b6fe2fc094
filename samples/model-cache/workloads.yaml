apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cache
  namespace: ml
spec:
  replicas: 2
  selector:
    matchLabels: {app: cache}
  template:
    metadata:
      labels: {app: cache}
    spec:
      containers:
        - name: cache
          image: example.com/cache:1
          resources:
            requests: {cpu: "2", memory: 32Gi}
          envFrom:
            - configMapRef: {name: models}
            - secretRef: {name: bucket}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: models
  namespace: ml
data:
  PRELOAD: ranker,embedder
---
apiVersion: v1
kind: Secret
metadata:
  name: bucket
  namespace: ml
stringData:
  ACCESS_KEY: not-a-real-key
