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

  - name: in a rebalance too, a higher duplicate gets a new cluster before a lower job does
    rebalance: place-pending
    clusters: {old: {capacity: {cpu: 3}}, new: {capacity: {cpu: 6}}}
    workloads:
      ops/agent: {priority: 5, requests: {cpu: 2}, running: {old: 1}}
      lab/batch: {requests: {cpu: 5}, strategy: aggregated}
    expect:
      ops/agent: {clusters: [new, old]}
      lab/batch: Pending
