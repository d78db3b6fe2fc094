apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: pipelines
  namespace: streams
spec:
  resourceSelectors:
    - apiVersion: flink.apache.org/v1beta1
      kind: FlinkDeployment
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Aggregated
    spreadConstraints:
      - {spreadByField: cluster, minGroups: 1, maxGroups: 1}
    workloadAffinity:
      antiAffinity:
        groupByLabelKey: pipeline
