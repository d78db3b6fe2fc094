apiVersion: search.example.com/v1
kind: SearchCluster
metadata:
  name: catalog
  namespace: search
spec:
  replicas: 3
  shard:
    cpu: "4"
    memory: 16Gi
