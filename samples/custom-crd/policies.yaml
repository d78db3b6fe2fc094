apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: search
  namespace: search
spec:
  resourceSelectors:
    - apiVersion: search.example.com/v1
      kind: SearchCluster
  placement:
    clusterAffinities:
      - affinityName: first-choice
        clusterNames: [dublin]
      - affinityName: second-choice
        clusterNames: [paris]
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Aggregated
    spreadConstraints:
      - {spreadByField: cluster, minGroups: 1, maxGroups: 1}
