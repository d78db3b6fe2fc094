clusters:
  large: {capacity: {cpu: 30}}
  small: {capacity: {cpu: 10}}

cases:
  - name: with no replicaScheduling every cluster has all the replicas
    workloads:
      shop/web: {replicas: 4, requests: {cpu: 1}}
    expect:
      shop/web: {clusters: {large: 4, small: 4}}

  - name: with no weights the split is even
    workloads:
      shop/web: {replicas: 4, requests: {cpu: 1}, strategy: weighted}
    expect:
      shop/web: {clusters: {large: 2, small: 2}}

  - name: dynamic weights follow free room
    workloads:
      shop/web: {replicas: 8, requests: {cpu: 1}, strategy: dynamic}
    expect:
      shop/web: {clusters: {large: 6, small: 2}}

  - name: Aggregated uses as few clusters as it can
    workloads:
      shop/web: {replicas: 8, requests: {cpu: 1}, strategy: aggregated}
    expect:
      shop/web: {clusters: {large: 8}}

  - name: static weights set the split
    workloads:
      shop/web:
        replicas: 8
        strategy: weighted
        placement:
          replicaScheduling:
            weightPreference:
              staticWeightList:
                - {targetCluster: {clusterNames: [large]}, weight: 1}
                - {targetCluster: {clusterNames: [small]}, weight: 3}
    expect:
      shop/web: {clusters: {large: 2, small: 6}}
