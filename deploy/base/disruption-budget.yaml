apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: berth}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: berth}
