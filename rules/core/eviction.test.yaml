cases:
  - name: a workload does not return to the cluster that it is being evicted from
    clusters: {paris: {}, dublin: {}}
    workloads:
      shop/web:
        replicas: 2
        strategy: weighted
        spec:
          gracefulEvictionTasks: [{fromCluster: paris, reason: TaintUntolerated, producer: TaintManager}]
    expect:
      shop/web: {clusters: {dublin: 2}, denied: {paris: eviction-task}}

  - name: nothing goes to a cluster that is being deleted
    clusters: {paris: {terminating: true}, dublin: {}}
    workloads:
      shop/web: {}
    expect:
      shop/web: {clusters: [dublin], denied: {paris: terminating-cluster}}
