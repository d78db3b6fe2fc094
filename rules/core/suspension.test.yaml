clusters: {paris: {}}

cases:
  - name: a suspended binding is left as it is
    workloads:
      ml/queued:  {spec: {suspension: {scheduling: true}}}
      ml/running: {replicas: 5, running: {paris: 2}, spec: {suspension: {scheduling: true}}}
    expect:
      ml/queued:  {status: Suspended, clusters: [], blockedBy: scheduling-suspended}
      ml/running: {status: Suspended, clusters: {paris: 2}}

  - name: suspending only the dispatch does not stop scheduling
    workloads:
      ml/train: {spec: {suspension: {dispatching: true}}}
    expect:
      ml/train: Placed
