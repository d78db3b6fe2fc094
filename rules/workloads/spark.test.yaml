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

  - name: sparkConf fills the gaps, coreRequest outranks cores, and sidecars add up
    manifest:
      apiVersion: sparkoperator.k8s.io/v1beta2
      kind: SparkApplication
      spec:
        type: Java
        imagePullSecrets: [pull]
        sparkConf:
          {spark.executor.instances: "12", spark.executor.cores: "3", spark.executor.memory: 10g,
           spark.memory.offHeap.enabled: "true", spark.memory.offHeap.size: 2g}
        driver: {cores: 4, coreRequest: 500m, serviceAccount: spark, sidecars: [{name: proxy, resources: {requests: {cpu: 100m}}}]}
    expect:
      components:
        driver:   {replicas: 1, requests: {cpu: 600m, memory: 1408Mi}}
        executor: {replicas: 12, requests: {cpu: 3, memory: 13Gi}}
      dependencies: [Secret/pull, ServiceAccount/spark]

  - name: an overhead is not rounded
    manifest: {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, spec: {type: R, driver: {memory: 2g}}}
    expect:
      components: {driver: {requests: {cpu: 1, memory: 2867.2Mi}}, executor: {replicas: 1}}
