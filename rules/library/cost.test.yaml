library: cost
clusters:
  cheap-cores: {capacity: {cpu: 8, memory: 64Gi}, annotations: {berth.dev/prices: "cpu=0.01, memory=0.01"}}
  cheap-memory: {capacity: {cpu: 100, memory: 640Gi}, annotations: {berth.dev/prices: "cpu=0.05, memory=0.001"}}

cases:
  - name: each goes where what it takes most of is cheap
    workloads:
      shop/encoder: {replicas: 1, requests: {cpu: 4, memory: 1Gi}, strategy: aggregated}
      shop/cache: {replicas: 1, requests: {cpu: 1, memory: 32Gi}, strategy: aggregated}
    cost: 0.132
    expect:
      shop/encoder: {clusters: {cheap-cores: 1}}
      shop/cache: {clusters: {cheap-memory: 1}}
