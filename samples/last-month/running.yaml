# It runs all month.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {namespace: search, name: ranker-deployment}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: search, name: ranker}
  replicas: 2
  replicaRequirements:
    resourceRequest: {cpu: "8", memory: 32Gi, nvidia.com/gpu: "1"}
  placement:
    clusterAffinity: {clusterNames: [paris]}
  clusters: [{name: paris, replicas: 2}]
