cases:
  - name: a runtime only describes pods
    manifest: {apiVersion: serving.kserve.io/v1alpha1, kind: ServingRuntime, spec: {containers: [{name: main, resources: {limits: {cpu: 1}}}]}}
    expect: {replicas: 0, requests: {}}

  - name: a schedule holds no room
    manifest: {apiVersion: sparkoperator.k8s.io/v1beta2, kind: ScheduledSparkApplication, spec: {template: {executor: {instances: 4}}}}
    expect: {replicas: 0, requests: {}}

  - name: a kind with no rule is not refused for what its fields hold
    manifest: {apiVersion: example.com/v1, kind: Farm, spec: {replicas: many, containers: 7}}
    expect: {dependencies: []}
