apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: backfill-job
  namespace: data
spec:
  resource: {apiVersion: batch/v1, kind: Job, namespace: data, name: backfill}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: "4", memory: 8Gi}
  suspension:
    scheduling: true
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Aggregated
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: ingest-job
  namespace: data
spec:
  resource: {apiVersion: batch/v1, kind: Job, namespace: data, name: ingest}
  replicas: 3
  replicaRequirements:
    resourceRequest: {cpu: "4", memory: 8Gi}
  suspension:
    dispatching: true
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Aggregated
