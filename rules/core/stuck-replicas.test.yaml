clusters:
  bern:
    status:
      resourceSummary:
        allocatable: {cpu: 1, pods: 100}
        allocated: {cpu: 1, pods: 1}
        allocating: {cpu: 2, pods: 2}
  graz: {capacity: {cpu: 30}}

cases:
  - name: a plan does not move replicas that wait for a node
    workloads:
      app/web:
        replicas: 3
        requests: {cpu: 1}
        strategy: dynamic
        running: {bern: 3}
        status:
          aggregatedStatus: [{clusterName: bern, health: Unhealthy, status: {replicas: 3, readyReplicas: 1}}]
    expect:
      app/web: {clusters: {bern: 3}}
