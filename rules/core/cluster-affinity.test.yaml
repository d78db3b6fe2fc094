clusters:
  dublin: {region: eu, labels: {tier: gold}, capacity: {cpu: 4}}
  paris:  {region: eu, capacity: {cpu: 4}}
  ohio:   {region: us, labels: {tier: gold}, capacity: {cpu: 100}}

cases:
  - name: labels and fields must both agree
    workloads:
      shop/web:
        placement:
          clusterAffinity:
            labelSelector: {matchLabels: {tier: gold}}
            fieldSelector: {matchExpressions: [{key: region, operator: In, values: [eu]}]}
    expect:
      shop/web: {clusters: [dublin], denied: {paris: cluster-affinity, ohio: cluster-affinity}}

  - name: the first term that has room is used
    workloads:
      shop/small:
        replicas: 2
        requests: {cpu: 1}
        strategy: dynamic
        placement: &terms
          clusterAffinities:
            - {affinityName: primary, clusterNames: [paris]}
            - {affinityName: backup, clusterNames: [ohio]}
      shop/large: {replicas: 10, requests: {cpu: 1}, strategy: dynamic, placement: *terms}
    expect:
      shop/small: {clusters: {paris: 2}}
      shop/large: {clusters: {ohio: 10}}

  - name: a term fills its own clusters before it overflows
    workloads:
      shop/web:
        replicas: 10
        requests: {cpu: 1}
        strategy: dynamic
        placement:
          clusterAffinities:
            - affinityName: own
              clusterNames: [paris]
              overflowAffinities: [{affinityName: cloud, clusterNames: [ohio]}]
    expect:
      shop/web: {clusters: {paris: 4, ohio: 6}}

  - name: a binding that fell back stays on its term
    workloads:
      shop/web:
        replicas: 2
        requests: {cpu: 1}
        strategy: dynamic
        placement: *terms
        status: {schedulerObservingAffinityName: backup}
    expect:
      shop/web: {clusters: {ohio: 2}}
