cases:
  - name: there are enough task managers for the parallelism, and 2048m is 2 GiB
    manifest:
      apiVersion: flink.apache.org/v1beta1
      kind: FlinkDeployment
      spec:
        flinkConfiguration: {taskmanager.numberOfTaskSlots: "2"}
        job: {parallelism: 5}
        jobManager: {resource: {cpu: 0.5, memory: 2048m}}
        taskManager: {resource: {cpu: 2, memory: 4g}}
    expect:
      components:
        jobmanager:  {replicas: 1, requests: {cpu: 500m, memory: 2Gi}}
        taskmanager: {replicas: 3, requests: {cpu: 2, memory: 4Gi}}

  - name: a count of its own outranks the parallelism
    manifest:
      apiVersion: flink.apache.org/v1beta1
      kind: FlinkDeployment
      spec: {job: {parallelism: 5}, taskManager: {replicas: 2}}
    expect:
      components: {jobmanager: {replicas: 1}, taskmanager: {replicas: 2}}
