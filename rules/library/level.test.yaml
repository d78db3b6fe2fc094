library: level
clusters:
  busy: {capacity: {cpu: 1000}, used: {cpu: 700}}
  idle: {capacity: {cpu: 100}}

cases:
  - name: new work goes to the cluster that is less full, though the other has more free
    workloads:
      shop/web: {replicas: 10, requests: {cpu: 1}, strategy: aggregated}
    expect:
      shop/web: {clusters: {idle: 10}}
