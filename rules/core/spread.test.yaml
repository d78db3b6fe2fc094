clusters:
  paris:  {region: eu, capacity: {cpu: 100}}
  dublin: {region: eu, capacity: {cpu: 100}}
  ohio:   {region: us, capacity: {cpu: 2}}
  lab:    {capacity: {cpu: 500}}

cases:
  - name: each region that is counted really receives replicas
    workloads:
      shop/web:
        replicas: 4
        requests: {cpu: 1}
        strategy: aggregated
        placement:
          spreadConstraints:
            - {spreadByField: region, minGroups: 2, maxGroups: 2}
            - {spreadByField: cluster, minGroups: 2, maxGroups: 3}
    expect:
      shop/web: {spread: {by: region, atLeast: 2}, within: [paris, dublin, ohio]}

  - name: a cluster with no region is in no group
    workloads:
      shop/web:
        placement:
          clusterAffinity: {clusterNames: [lab]}
          spreadConstraints: [{spreadByField: region, minGroups: 1, maxGroups: 1}]
    expect:
      shop/web: {status: Pending, denied: {lab: spread-needs-topology}}

  - name: too few groups leave it pending
    workloads:
      shop/web:
        placement:
          spreadConstraints: [{spreadByField: region, minGroups: 3, maxGroups: 3}]
    expect:
      shop/web: {status: Pending, blockedBy: spread-constraint}
