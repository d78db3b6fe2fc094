apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: dublin
status:
  apiEnablements:
    - groupVersion: flink.apache.org/v1beta1
      resources: [{name: flinkdeployments, kind: FlinkDeployment}]
  resourceSummary:
    allocatable: {cpu: "9", memory: 36Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris
status:
  apiEnablements:
    - groupVersion: flink.apache.org/v1beta1
      resources: [{name: flinkdeployments, kind: FlinkDeployment}]
  resourceSummary:
    allocatable: {cpu: "64", memory: 256Gi, pods: "110"}
