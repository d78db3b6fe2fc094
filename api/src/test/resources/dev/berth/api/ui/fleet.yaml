# `web` runs on east, the only cluster that `batch` may use, so `batch` waits until `web` moves.
# `odd` is refused by a rule whose reason holds markup, as its own name and label do.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: east
  labels: {note: "<script>alert(\"it's\")</script>"}
spec: {region: "<img src=x onerror=alert(1)>", zones: [east-a]}
status:
  apiEnablements: [{groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}]
  resourceSummary: {allocatable: {cpu: 10, memory: 64Gi, pods: 100}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
spec: {region: west, zones: [west-a]}
status:
  conditions: [{type: Ready, status: "True"}]
  apiEnablements: [{groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}]
  resourceSummary: {allocatable: {cpu: 7, memory: 64Gi, pods: 100}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: north}
spec:
  region: west
  taints: [{key: repair, effect: NoSchedule}]
status:
  conditions: [{type: Ready, status: "False"}]
  apiEnablements: [{groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}]
  resourceSummary: {allocatable: {cpu: 3, memory: 64Gi, pods: 100}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: FederatedResourceQuota
metadata: {namespace: shop, name: cap}
spec:
  overall: {requests.cpu: 20}
  staticAssignments: [{clusterName: east, hard: {cpu: 15}}]
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  namespace: shop
  name: web
  annotations:
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Aggregated"}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}
  replicas: 1
  replicaRequirements: {resourceRequest: {cpu: 6}}
  clusters: [{name: east, replicas: 1}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: batch}
spec:
  replicas: 1
  template: {spec: {containers: [{name: main, resources: {requests: {cpu: 8}}}]}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {namespace: shop, name: batch-on-east}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: batch}]
  placement:
    clusterAffinity: {clusterNames: [east]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata: {name: idle}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}]
  placement: {}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  namespace: odd
  name: "<script>alert(\"it's\")</script>"
  labels: {note: "<script>alert(\"it's\")</script>"}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: odd, name: odd}
  replicas: 1
  replicaRequirements: {resourceRequest: {cpu: 100m}}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
