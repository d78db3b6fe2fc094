# Schedules the bindings of policies that say `schedulerName: berth`, beside karmada-scheduler.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
patches:
  - target: {kind: Deployment, name: berth}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --write}
