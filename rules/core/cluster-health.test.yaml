clusters:
  lyon:  {capacity: {cpu: 12}}
  turin: {capacity: {cpu: 90}, status: {conditions: [{type: Ready, status: "False"}]}}

cases:
  - name: nothing arrives on a cluster that is not Ready, and what runs there stays
    workloads:
      blog/new: {replicas: 3, requests: {cpu: 1}, strategy: dynamic}
      blog/old: {replicas: 2, requests: {cpu: 1}, strategy: dynamic, running: {turin: 2}}
    expect:
      blog/new: {clusters: {lyon: 3}, denied: {turin: cluster-not-ready}}
      blog/old: {status: Kept, breaches: []}

  - name: levelling does not use its empty room
    rebalance: level
    workloads:
      blog/one: {replicas: 5, requests: {cpu: 1}, strategy: aggregated, running: {lyon: 5}}
      blog/two: {replicas: 5, requests: {cpu: 1}, strategy: aggregated, running: {lyon: 5}}
    expect:
      blog/one: {clusters: {lyon: 5}}
      blog/two: {clusters: {lyon: 5}}

  - name: a scale-up adds no divided replica there, even under even weights, and is not held up
    workloads:
      blog/free: {replicas: 5, requests: {cpu: 1}, strategy: dynamic, running: {lyon: 1, turin: 1}}
      blog/even: {replicas: 6, requests: {cpu: 1}, strategy: weighted, running: {lyon: 1, turin: 1}}
      blog/copy: {replicas: 2, requests: {cpu: 1}, running: {lyon: 1, turin: 1}}
    expect:
      blog/free: {clusters: {lyon: 4, turin: 1}}
      blog/even: {clusters: {lyon: 5, turin: 1}}
      blog/copy: {clusters: {lyon: 2, turin: 2}}

  - name: a cluster that a control plane holds gets nothing until it reports
    objects:
      - {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: joined, uid: 7f3a}}
    workloads:
      blog/new: {replicas: 40, requests: {cpu: 1}, strategy: dynamic}
    expect:
      blog/new: {status: Pending, denied: {joined: cluster-not-ready}}

  - name: a toleration that is over opens no cluster, and one that lasts does
    clusters:
      lyon: {}
      closing: {spec: {taints: [{key: upgrade, effect: NoExecute, timeAdded: "2020-05-01T00:00:00Z"}]}}
    workloads:
      blog/brief:   {placement: {clusterTolerations: [{key: upgrade, operator: Exists, tolerationSeconds: 600}]}}
      blog/divided:
        {replicas: 4, strategy: dynamic, placement: {clusterTolerations: [{operator: Exists, tolerationSeconds: 600}]}}
      blog/patient: {placement: {clusterTolerations: [{key: upgrade, operator: Exists, tolerationSeconds: 9000000000}]}}
      blog/forever: {placement: {clusterTolerations: [{key: upgrade, operator: Exists}]}}
    expect:
      blog/brief:   {clusters: [lyon], denied: {closing: toleration-over}}
      blog/divided: {clusters: {lyon: 4}}
      blog/patient: {clusters: [closing, lyon]}
      blog/forever: {clusters: [closing, lyon]}
