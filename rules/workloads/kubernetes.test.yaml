cases:
  - name: a Deployment needs its replicas, each with the sum of its containers
    manifest:
      apiVersion: apps/v1
      kind: Deployment
      spec:
        replicas: 3
        template:
          spec:
            containers:
              - {name: app, resources: {requests: {cpu: 500m, memory: 1Gi}}}
              - {name: proxy, resources: {requests: {cpu: 100m}}}
    expect: {replicas: 3, requests: {cpu: 600m, memory: 1Gi}}

  - name: a Deployment with no pod template is refused
    manifest: {apiVersion: apps/v1, kind: Deployment, spec: {replicas: 3}}
    expect: {refused: spec.template.spec is required}

  - name: a Job runs no more pods at once than it has completions
    manifest:
      apiVersion: batch/v1
      kind: Job
      spec: {parallelism: 10, completions: 4, template: {spec: {containers: [{name: task}]}}}
    expect: {replicas: 4}

  - name: a Pod is one replica, and a limit stands in for a missing request
    manifest:
      apiVersion: v1
      kind: Pod
      spec: {containers: [{name: app, resources: {limits: {cpu: 2}}}]}
    expect: {replicas: 1, requests: {cpu: 2}}

  - name: a ReplicationController runs whole
    manifest: {apiVersion: v1, kind: ReplicationController, spec: {replicas: 2, template: {spec: {containers: [{name: app}]}}}}
    expect: {components: {pods: {replicas: 2}}}

  - name: a DaemonSet holds no room
    manifest: {apiVersion: apps/v1, kind: DaemonSet, spec: {template: {spec: {containers: [{name: app, resources: {limits: {cpu: 2}}}]}}}}
    expect: {replicas: 0, requests: {}}
