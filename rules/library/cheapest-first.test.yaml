library: cheapest-first
clusters:
  cheap:    {annotations: {berth.dev/price: "0.021"}, capacity: {cpu: 4}}
  dear:     {annotations: {berth.dev/price: "0.048"}, capacity: {cpu: 100}}
  unpriced: {capacity: {cpu: 200}}

cases:
  - name: the cheapest cluster takes what fits
    workloads:
      shop/web: {replicas: 4, requests: {cpu: 1}, strategy: dynamic}
    expect:
      shop/web: {clusters: {cheap: 4}}

  - name: the rest goes to the next cheapest, and a cluster with no price comes last
    workloads:
      shop/web: {replicas: 10, requests: {cpu: 1}, strategy: dynamic}
    expect:
      shop/web: {clusters: {cheap: 4, dear: 6}}

  - name: cheap cores go to the most cores, not to the most replicas
    workloads:
      shop/sidecars: {replicas: 6, requests: {cpu: 250m}, strategy: aggregated}
      shop/solver: {replicas: 1, requests: {cpu: 4}, strategy: aggregated}
    expect:
      shop/sidecars: {clusters: {dear: 6}}
      shop/solver: {clusters: {cheap: 1}}

  - name: work that requests no cpu prefers the cheapest too
    workloads:
      shop/idle: {replicas: 3, strategy: dynamic}
    expect:
      shop/idle: {clusters: {cheap: 3}}
