clusters:
  riga:  {capacity: {cpu: 10}}
  tartu: {capacity: {cpu: 90}}
  turku: {capacity: {cpu: 20}}

cases:
  - name: a scale-down leaves the undispatched copy
    workloads:
      app/web:
        replicas: 2
        strategy: dynamic
        running: {riga: 1, tartu: 11}
        spec: {suspension: {dispatchingOnClusters: {clusterNames: [riga]}}}
    expect:
      app/web: {clusters: {riga: 1, tartu: 1}}

  - name: a move neither takes an undispatched copy nor counts on starting one
    rebalance: drain=riga
    workloads:
      app/frozen: {strategy: aggregated, running: {riga: 1}, spec: {suspension: {dispatching: true}}}
      app/canary:
        requests: {cpu: 1}
        strategy: aggregated
        running: {riga: 1}
        spec: {suspension: {dispatchingOnClusters: {clusterNames: [tartu]}}}
    expect:
      app/frozen: {clusters: [riga]}
      app/canary: {clusters: [turku]}

  - name: new work is placed, and waits for its roll-out
    workloads:
      app/web: {spec: {suspension: {dispatching: true}}}
    expect:
      app/web: {clusters: [riga, tartu, turku]}

  - name: even weights give an evicted share to the cluster that can start it
    workloads:
      app/web:
        replicas: 9
        strategy: weighted
        running: {tartu: 3, turku: 3}
        spec:
          gracefulEvictionTasks: [{fromCluster: riga}]
          suspension: {dispatchingOnClusters: {clusterNames: [tartu]}}
    expect:
      app/web: {clusters: {tartu: 3, turku: 6}}
