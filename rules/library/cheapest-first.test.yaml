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
