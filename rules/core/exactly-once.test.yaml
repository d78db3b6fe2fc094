clusters: {paris: {}, dublin: {}}

cases:
  - name: an exactly-once job stops before it starts elsewhere, and a service does not
    rebalance: drain=paris
    workloads:
      data/ledger: {strategy: aggregated, running: {paris: 1}, spec: {failover: {cluster: {purgeMode: Directly}}}}
      shop/web:    {strategy: aggregated, running: {paris: 1}}
    expect:
      data/ledger: {clusters: [dublin], dips: true}
      shop/web:    {clusters: [dublin], dips: false}
