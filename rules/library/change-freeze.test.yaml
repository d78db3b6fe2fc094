library: change-freeze
data:
  change-freeze:
    year-end: {from: 2026-12-18 18:00 Europe/Paris, until: 2027-01-04 08:00 Europe/Paris}
    sale:     {from: 2026-11-27, until: 2026-12-01, namespaces: [shop]}
clusters:
  paris: {capacity: {cpu: 10}}
  ohio:  {capacity: {cpu: 10}}

cases:
  - name: a drain moves nothing from the first instant of a freeze
    now: 2026-12-18T17:00:00Z
    rebalance: drain=paris
    workloads:
      shop/web: {replicas: 2, requests: {cpu: 1}, strategy: dynamic, running: {paris: 2}}
    expect:
      shop/web: {clusters: {paris: 2}}

  - name: the drain goes ahead once the freeze is over
    now: 2027-01-04T07:00:00Z
    rebalance: drain=paris
    workloads:
      shop/web: {replicas: 2, requests: {cpu: 1}, strategy: dynamic, running: {paris: 2}}
    expect:
      shop/web: {clusters: {ohio: 2}}

  - name: a freeze of some namespaces leaves the others free
    now: 2026-11-28T12:00:00Z
    rebalance: drain=paris
    workloads:
      shop/web: {replicas: 2, requests: {cpu: 1}, strategy: dynamic, running: {paris: 2}}
      ml/etl:   {replicas: 2, requests: {cpu: 1}, strategy: dynamic, running: {paris: 2}}
    expect:
      shop/web: {clusters: {paris: 2}}
      ml/etl:   {clusters: {ohio: 2}}

  - name: scaling and new work go on
    now: 2026-12-24T12:00:00Z
    workloads:
      shop/web: {replicas: 12, requests: {cpu: 1}, strategy: dynamic, running: {paris: 2}}
      shop/new: {requests: {cpu: 1}, strategy: dynamic}
    expect:
      shop/web: {status: Placed, clusters: [paris, ohio]}
      shop/new: Placed
