# Takes karmada-scheduler's bindings once it has its Lease, and keeps those that opted in.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../write
patches:
  - target: {kind: Deployment, name: berth}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --scheduler-name=default-scheduler,berth
