library: empty-workloads
clusters:
  bern: {capacity: {cpu: 4}}
  graz: {capacity: {cpu: 40}}
  linz: {capacity: {cpu: 4}}

cases:
  - name: scaled to 0, it is on every cluster that its placement selects
    workloads:
      app/copied:
        replicas: 0
        requests: {cpu: 1}
        placement: {clusterAffinity: {clusterNames: [bern, linz]}}
        running: {bern: 2, linz: 2}
      app/split: {replicas: 0, requests: {cpu: 1}, strategy: aggregated, running: {graz: 7}}
      app/new: {replicas: 0, requests: {cpu: 1}, strategy: weighted}
    expect:
      app/copied: {clusters: {bern: 0, linz: 0}}
      app/split: {clusters: {bern: 0, graz: 0, linz: 0}}
      app/new: {clusters: {bern: 0, graz: 0, linz: 0}}

  - name: a spread's maximum holds, and it keeps the cluster that it has
    workloads:
      app/one:
        replicas: 0
        requests: {cpu: 1}
        strategy: dynamic
        placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}
        running: {linz: 3}
    expect:
      app/one: {clusters: {linz: 0}}

  - name: empty copies are settled, and grow again
    workloads:
      app/idle: {replicas: 0, requests: {cpu: 1}, strategy: dynamic, running: {bern: 0, graz: 0}}
      app/woken: {replicas: 4, requests: {cpu: 1}, strategy: weighted, placement: {clusterAffinity: {clusterNames: [bern, graz]}}, running: {bern: 0, graz: 0}}
    expect:
      app/idle: Kept
      app/woken: {clusters: {bern: 2, graz: 2}}
