# What plan-1.json was made from, by release 0.1.0. Never edit either.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: oslo, uid: 7d1c, resourceVersion: "41", labels: {tier: gold, "città": "è"}}
spec:
  region: north
  taints: [{key: down, effect: NoExecute, timeAdded: "2026-01-01T00:00:00Z"}]
status: {resourceSummary: {allocatable: {cpu: 8, pods: 50}}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: turin}
status: {resourceSummary: {allocatable: {cpu: 8, pods: 50}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: FederatedResourceQuota
metadata: {name: cap, namespace: shop}
spec: {overall: {cpu: 6}}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: cart-deployment, namespace: shop, resourceVersion: "42"}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: cart}
  replicas: 3
  replicaRequirements: {resourceRequest: {cpu: 500m}}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
  clusters: [{name: oslo, replicas: 3}]
