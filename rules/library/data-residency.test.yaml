library: data-residency
clusters:
  paris: {labels: {berth.dev/jurisdiction: eu}}
  ohio:  {labels: {berth.dev/jurisdiction: us}}
  lab:   {}

cases:
  - name: data stays in its jurisdiction, and other work goes anywhere
    workloads:
      shop/billing: {labels: {berth.dev/data-residency: eu}}
      shop/web:     {}
    expect:
      shop/billing: {clusters: [paris], denied: {ohio: keep-data-in-jurisdiction, lab: keep-data-in-jurisdiction}}
      shop/web:     {clusters: [lab, ohio, paris]}

  - name: what already runs abroad is reported, and not moved
    workloads:
      shop/billing: {labels: {berth.dev/data-residency: eu}, strategy: weighted, running: {ohio: 1}}
    expect:
      shop/billing: {status: Kept, clusters: [ohio], breaches: [keep-data-in-jurisdiction]}
