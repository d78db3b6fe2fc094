clusters:
  large: {capacity: {cpu: 100}}
  small: {capacity: {cpu: 10}}

cases:
  - name: a member joins its group, and a namesake group elsewhere does not count
    workloads:
      ml/server:    {requests: {cpu: 1}, strategy: aggregated, running: {small: 1}, spec: &together {workloadAffinityGroups: {affinityGroup: job=a}}}
      ml/worker:    {requests: {cpu: 1}, strategy: aggregated, spec: *together}
      other/worker: {requests: {cpu: 1}, strategy: aggregated, spec: *together}
    expect:
      ml/worker:    {clusters: [small]}
      other/worker: {clusters: [large]}

  - name: twins never share a cluster
    workloads:
      db/primary: {requests: {cpu: 1}, strategy: aggregated, running: {large: 1}, spec: &apart {workloadAffinityGroups: {antiAffinityGroup: db=a}}}
      db/standby: {requests: {cpu: 1}, strategy: aggregated, spec: *apart}
      db/third:   {requests: {cpu: 1}, strategy: aggregated, spec: *apart}
    expect:
      db/standby: {clusters: [small], denied: {large: workload-anti-affinity}}
      db/third:   {status: Pending, blockedBy: workload-anti-affinity}
