# Adds a container beside Berth. This one logs a shadow's differences every five minutes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
patches:
  - path: sidecar.yaml
