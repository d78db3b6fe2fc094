library: keep-split
clusters:
  paris: {}
  ohio:  {}

cases:
  - name: a scale-up stops no replica
    workloads:
      shop/web: {replicas: 8, strategy: weighted, running: {paris: 2, ohio: 5}}
    expect:
      shop/web: {clusters: {paris: 3, ohio: 5}}

  - name: a scale-down starts none
    workloads:
      shop/web: {replicas: 6, strategy: weighted, running: {paris: 2, ohio: 5}}
    expect:
      shop/web: {clusters: {paris: 2, ohio: 4}}

  - name: enough growth reaches the weights
    workloads:
      shop/web: {replicas: 12, strategy: weighted, running: {paris: 2, ohio: 5}}
    expect:
      shop/web: {clusters: {paris: 6, ohio: 6}}

  - name: a new placement goes back to the weights
    workloads:
      shop/web: {replicas: 8, strategy: weighted, running: {paris: 2, ohio: 5}, placementChanged: true}
    expect:
      shop/web: {clusters: {paris: 4, ohio: 4}}
