cases:
  - name: a task counts with all of its pods, however few may start its gang
    manifest:
      apiVersion: batch.volcano.sh/v1alpha1
      kind: Job
      spec:
        tasks:
          - name: worker
            replicas: 8
            minAvailable: 6
            template: {spec: {serviceAccountName: gang, containers: [{name: main, resources: {requests: {cpu: 2}}}]}}
    expect:
      components: {worker: {replicas: 8, requests: {cpu: 2}}}
      dependencies: [ServiceAccount/gang]
