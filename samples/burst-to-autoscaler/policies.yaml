apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: render
  namespace: shop
spec:
  resourceSelectors:
    - apiVersion: apps/v1
      kind: Deployment
      name: render
  placement:
    clusterAffinities:
      - affinityName: own
        clusterNames: [own]
        overflowAffinities:
          - affinityName: cloud
            clusterNames: [cloud]
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference:
        dynamicWeight: AvailableReplicas
