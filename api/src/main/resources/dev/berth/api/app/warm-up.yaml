# Loads the classes that planning needs. The jobs fit by total but not by piece, so the search runs.
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east, labels: {tier: gold}}
spec: {region: east, zones: [a]}
status:
  apiEnablements:
    - {groupVersion: v1, resources: [{kind: ConfigMap}]}
    - {groupVersion: apps/v1, resources: [{kind: Deployment}]}
    - {groupVersion: batch/v1, resources: [{kind: Job}]}
  resourceSummary:
    allocatable: {cpu: 10, memory: 10Gi, pods: 110}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: north, labels: {tier: gold}}
spec: {region: north, zones: [b]}
status:
  apiEnablements:
    - {groupVersion: v1, resources: [{kind: ConfigMap}]}
    - {groupVersion: apps/v1, resources: [{kind: Deployment}]}
    - {groupVersion: batch/v1, resources: [{kind: Job}]}
  resourceSummary:
    allocatable: {cpu: 10, memory: 10Gi, pods: 110}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west, labels: {tier: gold}}
spec: {region: west, zones: [c]}
status:
  apiEnablements:
    - {groupVersion: v1, resources: [{kind: ConfigMap}]}
    - {groupVersion: apps/v1, resources: [{kind: Deployment}]}
    - {groupVersion: batch/v1, resources: [{kind: Job}]}
  resourceSummary:
    allocatable: {cpu: 10, memory: 10Gi, pods: 110}
---
apiVersion: policy.karmada.io/v1alpha1
kind: FederatedResourceQuota
metadata: {name: team, namespace: default}
spec: {overall: {cpu: 100}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web, namespace: default}
spec:
  propagateDeps: true
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    clusterAffinity: {labelSelector: {matchLabels: {tier: gold}}}
    spreadConstraints:
      - {spreadByField: region, minGroups: 2, maxGroups: 3}
      - {spreadByField: cluster, minGroups: 2, maxGroups: 3}
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: jobs, namespace: default}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}]
  placement:
    spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web, namespace: default}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: default, labels: {tier: gold}}
spec:
  replicas: 3
  template:
    spec:
      containers:
        - name: web
          envFrom: [{configMapRef: {name: web}}]
          resources: {requests: {cpu: 100m, memory: 64Mi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job-0, namespace: default}
spec: {template: {spec: {containers: [{name: main, resources: {requests: {cpu: 3, memory: 1Gi}}}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job-1, namespace: default}
spec: {template: {spec: {containers: [{name: main, resources: {requests: {cpu: 3, memory: 2Gi}}}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job-2, namespace: default}
spec: {template: {spec: {containers: [{name: main, resources: {requests: {cpu: 4, memory: 5Gi}}}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job-3, namespace: default}
spec: {template: {spec: {containers: [{name: main, resources: {requests: {cpu: 4, memory: 4Gi}}}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job-4, namespace: default}
spec: {template: {spec: {containers: [{name: main, resources: {requests: {cpu: 4, memory: 4Gi}}}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job-5, namespace: default}
spec: {template: {spec: {containers: [{name: main, resources: {requests: {cpu: 4, memory: 5Gi}}}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job-6, namespace: default}
spec: {template: {spec: {containers: [{name: main, resources: {requests: {cpu: 4, memory: 4Gi}}}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job-7, namespace: default}
spec: {template: {spec: {containers: [{name: main, resources: {requests: {cpu: 4, memory: 4Gi}}}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job-8, namespace: default}
spec: {template: {spec: {containers: [{name: main, resources: {requests: {cpu: 4, memory: 1Gi}}}]}}}
