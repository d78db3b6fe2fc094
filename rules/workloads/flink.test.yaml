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

  - name: pod templates merge, resources outrank resource, and the configuration fills the gaps
    manifest:
      apiVersion: flink.apache.org/v1beta1
      kind: FlinkDeployment
      spec:
        serviceAccount: flink
        flinkConfiguration: {parallelism.default: 6, taskmanager: {numberOfTaskSlots: 3, memory: {process: {size: 6g}}}}
        podTemplate: {spec: {containers: [{name: logs, resources: {requests: {cpu: 250m}}}]}}
        jobManager: {resource: {cpu: 9}, resources: {limits: {cpu: 2, memory: 1Gi}}}
        taskManager:
          podTemplate: {spec: {containers: [{name: flink-main-container, resources: {limits: {amd.com/gpu: 2}}}]}}
    expect:
      components:
        jobmanager:  {replicas: 1, requests: {cpu: 2250m, memory: 1Gi}}
        taskmanager: {replicas: 2, requests: {cpu: 3250m, memory: 6Gi, amd.com/gpu: 2}}
      dependencies: [ServiceAccount/flink]

  - name: a suspended job has no pods
    manifest: {apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, spec: {job: {state: suspended}}}
    expect:
      components: {jobmanager: {replicas: 0}, taskmanager: {replicas: 0}}
