apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: dublin}
spec: {region: eu}
status:
  apiEnablements:
    - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
    - {groupVersion: batch/v1, resources: [{name: jobs, kind: Job}]}
  resourceSummary: {allocatable: {cpu: 8, pods: 110}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: paris}
spec: {region: eu}
status:
  apiEnablements:
    - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
    - {groupVersion: batch/v1, resources: [{name: jobs, kind: Job}]}
  resourceSummary: {allocatable: {cpu: 8, pods: 110}}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  namespace: shop
  name: web-deployment
  annotations:
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Aggregated"}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}
  replicas: 4
  replicaRequirements: {resourceRequest: {cpu: 1}}
  clusters: [{name: paris, replicas: 4}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {namespace: ml, name: train-job}
spec:
  resource: {apiVersion: batch/v1, kind: Job, namespace: ml, name: train}
  replicas: 1
  replicaRequirements: {resourceRequest: {cpu: 8}}
  placement:
    clusterAffinity: {clusterNames: [paris]}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {namespace: ml, name: huge-job}
spec:
  resource: {apiVersion: batch/v1, kind: Job, namespace: ml, name: huge}
  replicas: 1
  replicaRequirements: {resourceRequest: {cpu: 64}}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {namespace: ml, name: tune}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job, name: tune}]
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
