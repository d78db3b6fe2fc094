library: preemption
clusters:
  paris: {capacity: {cpu: 8}}

cases:
  - name: the lowest priority makes way, and no more than is needed
    rebalance: place-pending
    workloads:
      ml/sweep:  {priority: 1, replicas: 4, requests: {cpu: 1}, strategy: aggregated, running: {paris: 4}}
      ml/report: {priority: 5, replicas: 4, requests: {cpu: 1}, strategy: aggregated, running: {paris: 4}}
      ml/urgent: {priority: 9, replicas: 3, requests: {cpu: 1}, strategy: aggregated}
    expect:
      ml/sweep:  {status: Pending, clusters: [], dips: true}
      ml/report: Kept
      ml/urgent: {clusters: {paris: 3}}

  - name: nobody is stopped for a workload that would not fit even then
    rebalance: place-pending
    workloads:
      ml/sweep:  {priority: 1, replicas: 4, requests: {cpu: 1}, strategy: aggregated, running: {paris: 4}}
      ml/peer:   {priority: 9, replicas: 4, requests: {cpu: 1}, strategy: aggregated, running: {paris: 4}}
      ml/urgent: {priority: 9, replicas: 5, requests: {cpu: 1}, strategy: aggregated}
    expect:
      ml/sweep:  Kept
      ml/urgent: Pending

  - name: a class with preemptionPolicy Never waits its turn
    rebalance: place-pending
    objects:
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: patient}, value: 9, preemptionPolicy: Never}
    workloads:
      ml/sweep:  {priority: 1, replicas: 8, requests: {cpu: 1}, strategy: aggregated, running: {paris: 8}}
      ml/urgent: {priority: 9, replicas: 3, requests: {cpu: 1}, strategy: aggregated}
    expect:
      ml/sweep:  Kept
      ml/urgent: Pending
