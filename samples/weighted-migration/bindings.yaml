apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: cart-deployment
  namespace: shop
  annotations:
    propagationpolicy.karmada.io/name: shop
    propagationpolicy.karmada.io/namespace: shop
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["frankfurt-old","dublin"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"staticWeightList":[{"targetCluster":{"clusterNames":["frankfurt-old"]},"weight":2},{"targetCluster":{"clusterNames":["dublin"]},"weight":1}]}}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: cart}
  replicas: 12
  replicaRequirements: {resourceRequest: {cpu: "2"}}
  clusters: [{name: dublin, replicas: 4}, {name: frankfurt-old, replicas: 8}]
  placement:
    clusterAffinity: {clusterNames: [frankfurt-old, dublin]}
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference:
        staticWeightList:
          - {targetCluster: {clusterNames: [frankfurt-old]}, weight: 2}
          - {targetCluster: {clusterNames: [dublin]}, weight: 1}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: web-deployment
  namespace: shop
  annotations:
    propagationpolicy.karmada.io/name: shop
    propagationpolicy.karmada.io/namespace: shop
    policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["frankfurt-old","dublin"]},"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"staticWeightList":[{"targetCluster":{"clusterNames":["frankfurt-old"]},"weight":2},{"targetCluster":{"clusterNames":["dublin"]},"weight":1}]}}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}
  replicas: 24
  replicaRequirements: {resourceRequest: {cpu: "1"}}
  clusters: [{name: dublin, replicas: 8}, {name: frankfurt-old, replicas: 16}]
  placement:
    clusterAffinity: {clusterNames: [frankfurt-old, dublin]}
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference:
        staticWeightList:
          - {targetCluster: {clusterNames: [frankfurt-old]}, weight: 2}
          - {targetCluster: {clusterNames: [dublin]}, weight: 1}
