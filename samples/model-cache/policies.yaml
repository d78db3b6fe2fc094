apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: cache
  namespace: ml
spec:
  resourceSelectors:
    - apiVersion: apps/v1
      kind: StatefulSet
      name: cache
  propagateDeps: true
  placement:
    clusterAffinity:
      labelSelector:
        matchExpressions:
          - {key: gpu, operator: Exists}
