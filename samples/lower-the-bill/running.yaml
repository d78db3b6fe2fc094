apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: web-deployment
  namespace: shop
  annotations:
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Aggregated"}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}
  replicas: 16
  replicaRequirements:
    resourceRequest: {cpu: "2", memory: 4Gi}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
  clusters: [{name: virginia, replicas: 16}]
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: search-deployment
  namespace: shop
  annotations:
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Aggregated"}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: search}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: "4", memory: 64Gi}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
  clusters: [{name: virginia, replicas: 4}]
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: cart-deployment
  namespace: shop
  annotations:
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Aggregated"}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: cart}
  replicas: 6
  replicaRequirements:
    resourceRequest: {cpu: "2", memory: 4Gi}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
  clusters: [{name: virginia, replicas: 6}]
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: thumbnails-deployment
  namespace: media
  annotations:
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Aggregated"}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: media, name: thumbnails}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: "1", memory: 2Gi}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
  clusters: [{name: virginia, replicas: 4}]
