apiVersion: policy.karmada.io/v1alpha1
kind: FederatedResourceQuota
metadata:
  name: survive-a-loss
  namespace: shop
spec:
  overall: {cpu: "32", memory: 64Gi, pods: "8"}
