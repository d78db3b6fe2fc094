# Keeps Berth running when the host cluster is short of room.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
  - priority-class.yaml
patches:
  - target: {kind: Deployment, name: berth}
    patch: |
      - {op: add, path: /spec/template/spec/priorityClassName, value: berth}
