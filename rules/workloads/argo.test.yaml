cases:
  - name: a Workflow takes a pod slot for each parallel step
    manifest:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      spec: {parallelism: 3, executor: {serviceAccountName: executor}}
    expect: {replicas: 3, requests: {}, dependencies: [ServiceAccount/executor]}
