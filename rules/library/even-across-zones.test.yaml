library: even-across-zones
clusters:
  a1: {zone: a, capacity: {cpu: 100}}
  a2: {zone: a, capacity: {cpu: 100}}
  b1: {zone: b, capacity: {cpu: 10}}

cases:
  - name: zones get equal shares, whatever their size
    workloads:
      shop/web: {replicas: 9, requests: {cpu: 1}, strategy: dynamic}
    expect:
      shop/web: {spread: {by: zone, atLeast: 2, maxSkew: 1}}

  - name: a zone without the room leaves it pending
    workloads:
      shop/web: {replicas: 30, requests: {cpu: 1}, strategy: dynamic}
    expect:
      shop/web: Pending

  - name: a workload may opt out
    workloads:
      shop/web: {replicas: 9, requests: {cpu: 1}, strategy: aggregated, labels: {berth.dev/even-across-zones: "false"}}
    expect:
      shop/web: {spread: {by: zone, atMost: 1}}
