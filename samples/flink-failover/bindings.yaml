apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: clicks-flinkdeployment
  namespace: streams
  annotations:
    policy.karmada.io/applied-placement: >-
      {"clusterTolerations": [{"key": "example.com/down", "operator": "Exists", "tolerationSeconds": 300}],
      "spreadConstraints": [{"spreadByField": "cluster", "minGroups": 1, "maxGroups": 1}]}
spec:
  resource: {apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, namespace: streams, name: clicks}
  components:
    - name: jobmanager
      replicas: 1
      replicaRequirements: {resourceRequest: {cpu: "1", memory: 2Gi}}
    - name: taskmanager
      replicas: 4
      replicaRequirements: {resourceRequest: {cpu: "2", memory: 8Gi}}
  placement:
    clusterTolerations:
      - {key: example.com/down, operator: Exists, tolerationSeconds: 300}
    spreadConstraints:
      - {spreadByField: cluster, minGroups: 1, maxGroups: 1}
  failover:
    cluster:
      purgeMode: Directly
      statePreservation:
        rules:
          - {aliasLabelName: example.com/job-id, jsonPath: "{.jobStatus.jobId}"}
  clusters:
    - name: paris
status:
  aggregatedStatus:
    - clusterName: paris
      applied: true
      health: Healthy
      status:
        jobStatus: {jobId: e6fdb5c0997c11b0c62d796b3df25e86, state: RUNNING}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: reports-flinkdeployment
  namespace: streams
  annotations:
    policy.karmada.io/applied-placement: >-
      {"clusterTolerations": [{"key": "example.com/down", "operator": "Exists", "tolerationSeconds": 3600}],
      "spreadConstraints": [{"spreadByField": "cluster", "minGroups": 1, "maxGroups": 1}]}
spec:
  resource: {apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, namespace: streams, name: reports}
  components:
    - name: jobmanager
      replicas: 1
      replicaRequirements: {resourceRequest: {cpu: "1", memory: 2Gi}}
    - name: taskmanager
      replicas: 4
      replicaRequirements: {resourceRequest: {cpu: "2", memory: 8Gi}}
  placement:
    clusterTolerations:
      - {key: example.com/down, operator: Exists, tolerationSeconds: 3600}
    spreadConstraints:
      - {spreadByField: cluster, minGroups: 1, maxGroups: 1}
  failover:
    cluster:
      purgeMode: Directly
      statePreservation:
        rules:
          - {aliasLabelName: example.com/job-id, jsonPath: "{.jobStatus.jobId}"}
  clusters:
    - name: paris
status:
  aggregatedStatus:
    - clusterName: paris
      applied: true
      health: Healthy
      status:
        jobStatus: {jobId: 4b1d07a2c95e4f3a8d60b7c1f2e9a5d4, state: RUNNING}
