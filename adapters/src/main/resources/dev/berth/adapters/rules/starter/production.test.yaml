clusters:
  live:    {labels: {env: production}}
  staging: {labels: {env: staging}}
  lab:     {}

cases:
  - name: production runs only on production clusters
    workloads:
      shop/web: {labels: {env: production}, replicas: 3}
    expect:
      shop/web:
        clusters: {live: 3}
        denied: {staging: production-stays-on-production, lab: production-stays-on-production}

  - name: other workloads may run anywhere
    workloads:
      shop/preview: {replicas: 1}
    expect:
      shop/preview:
        clusters: [lab, live, staging]
