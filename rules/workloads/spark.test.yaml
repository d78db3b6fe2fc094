cases:
  - name: on the JVM the overhead is a tenth of the heap, and 384 MiB at least
    manifest:
      apiVersion: sparkoperator.k8s.io/v1beta2
      kind: SparkApplication
      spec:
        type: Scala
        driver: {memory: 512m}
        executor: {instances: 4, cores: 2, memory: 10g}
    expect:
      components:
        driver:   {replicas: 1, requests: {cpu: 1, memory: 896Mi}}
        executor: {replicas: 4, requests: {cpu: 2, memory: 11Gi}}

  - name: Python needs more, and dynamic allocation starts at its minimum
    manifest:
      apiVersion: sparkoperator.k8s.io/v1beta2
      kind: SparkApplication
      spec:
        type: Python
        dynamicAllocation: {enabled: true, minExecutors: 3}
        executor: {memory: 10g}
    expect:
      components: {driver: {replicas: 1}, executor: {replicas: 3, requests: {cpu: 1, memory: 14Gi}}}
