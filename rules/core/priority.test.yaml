clusters:
  paris: {capacity: {cpu: 4}}

cases:
  - name: one urgent binding outweighs two older ones
    workloads:
      shop/first:  {replicas: 2, requests: {cpu: 1}, strategy: dynamic}
      shop/second: {replicas: 2, requests: {cpu: 1}, strategy: dynamic}
      shop/urgent: {replicas: 4, requests: {cpu: 1}, strategy: dynamic, priority: 10}
    expect:
      shop/urgent: {clusters: {paris: 4}}
      shop/first: Pending
      shop/second: Pending
