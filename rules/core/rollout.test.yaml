cases:
  - name: the annotation lists what comes first, in its own namespace unless it names another
    clusters: {paris: {}}
    workloads:
      kube-system/cni: {}
      monitoring/metrics: {}
      monitoring/alerts: {annotations: {berth.dev/after: "kube-system/cni, metrics,"}}
    expect:
      monitoring/alerts: {after: [kube-system/cni, monitoring/metrics]}
      monitoring/metrics: {after: []}
