# Apply this to Karmada's API server, not to the cluster that hosts it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rbac.yaml
