clusters: {paris: {}, dublin: {}}

cases:
  - name: a settled binding stays, though a new one would be split otherwise
    workloads:
      shop/web: {replicas: 4, strategy: weighted, running: {paris: 4}}
    expect:
      shop/web: {status: Kept, clusters: {paris: 4}}

  - name: a changed placement is applied
    workloads:
      shop/web:
        replicas: 4
        strategy: weighted
        placement: {clusterAffinity: {clusterNames: [dublin]}}
        running: {paris: 4}
        placementChanged: true
    expect:
      shop/web: {status: Placed, clusters: {dublin: 4}}

  - name: a divided workload scales
    workloads:
      shop/web: {replicas: 6, strategy: weighted, running: {paris: 2, dublin: 2}}
    expect:
      shop/web: {clusters: {paris: 3, dublin: 3}}

  - name: a duplicate scales on each of its clusters
    workloads:
      shop/web:
        replicas: 3
        placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 2, maxGroups: 2}]}
        running: {paris: 2, dublin: 2}
    expect:
      shop/web: {clusters: {paris: 3, dublin: 3}}

  - name: a request to reschedule divides afresh
    workloads:
      shop/web:
        replicas: 4
        strategy: weighted
        running: {paris: 4}
        spec: {rescheduleTriggeredAt: "2026-01-02T00:00:00Z"}
        status: {lastScheduledTime: "2026-01-01T00:00:00Z"}
    expect:
      shop/web: {clusters: {paris: 2, dublin: 2}}

  - name: work leaves a cluster that is being deleted
    clusters: {paris: {terminating: true}, dublin: {}}
    workloads:
      shop/web: {replicas: 4, strategy: weighted, running: {paris: 4}}
    expect:
      shop/web: {clusters: {dublin: 4}}

  - name: an evicted copy is replaced
    clusters: {paris: {}, dublin: {}, ohio: {}}
    workloads:
      shop/web:
        replicas: 2
        placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 2, maxGroups: 2}]}
        running: {dublin: 2}
        spec:
          gracefulEvictionTasks: [{fromCluster: paris, reason: TaintUntolerated, producer: TaintManager}]
    expect:
      shop/web: {clusters: {dublin: 2, ohio: 2}}

  - name: a duplicate also goes to a cluster that has joined
    workloads:
      shop/web: {replicas: 2, running: {paris: 2}}
    expect:
      shop/web: {clusters: {paris: 2, dublin: 2}}
