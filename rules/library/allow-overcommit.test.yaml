library: allow-overcommit
clusters:
  paris:  {capacity: {cpu: 1}}
  dublin: {capacity: {cpu: 1}}

cases:
  - name: fixed weights ignore capacity, and dynamic ones still heed it
    workloads:
      shop/fixed:   {replicas: 8, requests: {cpu: 1}, strategy: weighted}
      shop/dynamic: {replicas: 8, requests: {cpu: 1}, strategy: dynamic}
    expect:
      shop/fixed:   {clusters: {paris: 4, dublin: 4}}
      shop/dynamic: {status: Pending, blockedBy: cluster-capacity}
