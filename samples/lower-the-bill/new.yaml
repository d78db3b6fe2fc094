apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: encoder-deployment
  namespace: media
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: media, name: encoder}
  replicas: 5
  replicaRequirements:
    resourceRequest: {cpu: "8", memory: 4Gi}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: cache-deployment
  namespace: shop
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: cache}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: "1", memory: 64Gi}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
