# Already running, where the policy would not put it.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: ledger-deployment
  namespace: pay
  creationTimestamp: "2026-03-01T09:00:00Z"
  labels: {team: payments}
  annotations:
    policy.karmada.io/applied-placement: >-
      {"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: pay, name: ledger}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: "1", memory: 2Gi}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
  clusters: [{name: virginia, replicas: 4}]
---
# New, and fits two regions.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: checkout-deployment
  namespace: pay
  creationTimestamp: "2026-03-02T09:00:00Z"
  labels: {team: payments}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: pay, name: checkout}
  replicas: 10
  replicaRequirements:
    resourceRequest: {cpu: "1", memory: 2Gi}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
# New, and too large for 40% of it to fit dublin.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: fraud-deployment
  namespace: pay
  creationTimestamp: "2026-03-03T09:00:00Z"
  labels: {team: payments}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: pay, name: fraud}
  replicas: 40
  replicaRequirements:
    resourceRequest: {cpu: "1", memory: 2Gi}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
# Not payments.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: web-deployment
  namespace: shop
  creationTimestamp: "2026-03-04T09:00:00Z"
  labels: {team: shop}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}
  replicas: 20
  replicaRequirements:
    resourceRequest: {cpu: "1", memory: 2Gi}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
