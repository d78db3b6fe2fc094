apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: dublin
status:
  conditions:
    - {type: Ready, status: "True", lastTransitionTime: "2026-01-05T08:00:00Z"}
  apiEnablements:
    - groupVersion: flink.apache.org/v1beta1
      resources: [{name: flinkdeployments, kind: FlinkDeployment}]
  resourceSummary:
    allocatable: {cpu: "32", memory: 128Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris
status:
  conditions:
    - {type: Ready, status: "True", lastTransitionTime: "2026-01-05T08:00:00Z"}
    - {type: StorageHealthy, status: "False", lastTransitionTime: "2026-03-01T09:50:00Z"}
  apiEnablements:
    - groupVersion: flink.apache.org/v1beta1
      resources: [{name: flinkdeployments, kind: FlinkDeployment}]
  resourceSummary:
    allocatable: {cpu: "32", memory: 128Gi, pods: "110"}
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterTaintPolicy
metadata:
  name: evacuate-when-storage-fails
spec:
  addOnConditions:
    - {conditionType: StorageHealthy, operator: NotIn, statusValues: ["True"]}
  removeOnConditions:
    - {conditionType: StorageHealthy, operator: In, statusValues: ["True"]}
  taints:
    - {key: example.com/down, effect: NoExecute}
