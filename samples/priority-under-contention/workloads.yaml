apiVersion: batch/v1
kind: Job
metadata:
  name: reports
  namespace: shop
  creationTimestamp: "2026-03-01T09:00:00Z"
spec:
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: reports
          image: example.com/reports:1
          resources:
            requests: {cpu: "4", memory: 8Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
spec:
  replicas: 4
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
    spec:
      containers:
        - name: checkout
          image: example.com/checkout:1
          resources:
            requests: {cpu: "4", memory: 8Gi}
