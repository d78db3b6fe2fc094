library: maintenance-windows
data:
  maintenance-windows:
    patching: {during: Sat 22:00-02:00 Europe/Paris, clusters: [paris]}
    nights:   {during: Mon-Fri 01:00-05:00 America/New_York, namespaces: [shop]}
    sundays:  {during: [Sun 12:00-14:00], namespaces: [shop]}
clusters:
  paris: {capacity: {cpu: 100}}
  ohio:  {capacity: {cpu: 10}}

cases:
  - name: a cluster gets nothing new in its window, which runs past midnight
    now: 2026-07-05 01:59 Europe/Paris
    workloads:
      ml/old: {requests: {cpu: 1}, strategy: aggregated, running: {paris: 1}}
      ml/new: {requests: {cpu: 1}, strategy: aggregated}
    expect:
      ml/old: {status: Kept, breaches: []}
      ml/new: {clusters: [ohio], denied: {paris: cluster-in-maintenance}}

  - name: it takes work again when the window closes
    now: 2026-07-05 02:00 Europe/Paris
    workloads:
      ml/new: {requests: {cpu: 1}, strategy: aggregated}
    expect:
      ml/new: {clusters: [paris]}

  - name: outside its windows a namespace is not moved, and one with no window is
    now: 2026-07-06 12:00 America/New_York
    rebalance: drain=paris
    workloads:
      shop/web: {requests: {cpu: 1}, strategy: aggregated, running: {paris: 1}}
      ml/etl:   {requests: {cpu: 1}, strategy: aggregated, running: {paris: 1}}
    expect:
      shop/web: {clusters: [paris]}
      ml/etl:   {clusters: [ohio]}

  - name: one open window is enough
    now: 2026-07-06 01:00 America/New_York
    rebalance: drain=paris
    workloads:
      shop/web: {requests: {cpu: 1}, strategy: aggregated, running: {paris: 1}}
    expect:
      shop/web: {clusters: [ohio]}
