apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: web
  namespace: shop
spec:
  resourceSelectors:
    - apiVersion: apps/v1
      kind: Deployment
      name: web
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
    spreadConstraints:
      - {spreadByField: zone, minGroups: 3}
      - {spreadByField: cluster, minGroups: 3, maxGroups: 3}
