cases:
  - name: a task counts with the pods that its gang needs to start
    manifest:
      apiVersion: batch.volcano.sh/v1alpha1
      kind: Job
      spec:
        tasks:
          - name: worker
            replicas: 8
            minAvailable: 6
            template: {spec: {containers: [{name: main, resources: {requests: {cpu: 2}}}]}}
    expect:
      components: {worker: {replicas: 6, requests: {cpu: 2}}}
