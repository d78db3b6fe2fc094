cases:
  - name: a Workflow takes a pod slot for each parallel step
    manifest:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      spec: {parallelism: 3, executor: {serviceAccountName: executor}}
    expect: {replicas: 3, requests: {}, dependencies: [ServiceAccount/executor]}

  - name: each step counts as the largest, with its sidecars
    manifest:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      spec:
        templates:
          - {name: fit, script: {resources: {limits: {nvidia.com/gpu: 2}}}}
          - {name: load, container: {resources: {requests: {cpu: 3}}}, sidecars: [{name: db, resources: {requests: {cpu: 1}}}]}
    expect: {replicas: 1, requests: {cpu: 4, nvidia.com/gpu: 2}}

  - name: a paused Rollout keeps its pods
    manifest:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      spec: {replicas: 7, paused: true, template: {spec: {containers: [{name: app, resources: {requests: {cpu: 3}}}]}}}
    expect: {replicas: 7, requests: {cpu: 3}}
