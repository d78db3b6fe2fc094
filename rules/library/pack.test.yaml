library: pack
clusters:
  busy: {capacity: {cpu: 100}, used: {cpu: 70}}
  idle: {capacity: {cpu: 100}}

cases:
  - name: new work goes to the busy cluster
    workloads:
      shop/web: {replicas: 10, requests: {cpu: 1}, strategy: aggregated}
    expect:
      shop/web: {clusters: {busy: 10}}
