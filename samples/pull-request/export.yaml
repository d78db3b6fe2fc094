apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: dublin
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
    allocated: {cpu: "8", memory: 16Gi, pods: "4"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris
status:
  apiEnablements:
    - groupVersion: apps/v1
      resources: [{name: deployments, kind: Deployment}]
  resourceSummary:
    allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
    allocated: {cpu: "4", memory: 8Gi, pods: "2"}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: web-deployment
  namespace: shop
  annotations:
    propagationpolicy.karmada.io/name: services
    propagationpolicy.karmada.io/namespace: shop
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: "2", memory: 4Gi}
  clusters:
    - {name: dublin, replicas: 2}
    - {name: paris, replicas: 2}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference:
        dynamicWeight: AvailableReplicas
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: cart-deployment
  namespace: shop
  annotations:
    propagationpolicy.karmada.io/name: services
    propagationpolicy.karmada.io/namespace: shop
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: cart}
  replicas: 2
  replicaRequirements:
    resourceRequest: {cpu: "2", memory: 4Gi}
  clusters:
    - {name: dublin, replicas: 2}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference:
        dynamicWeight: AvailableReplicas
