clusters: {paris: {}, dublin: {}}
objects:
  - apiVersion: policy.karmada.io/v1alpha1
    kind: FederatedResourceQuota
    metadata: {namespace: shop, name: budget}
    spec:
      overall: {cpu: "10"}
      staticAssignments: [{clusterName: paris, hard: {cpu: "2"}}]

cases:
  - name: a namespace stays within its quota, counting what runs
    workloads:
      shop/old:  {replicas: 6, requests: {cpu: 1}, strategy: aggregated, running: {dublin: 6}}
      shop/new:  {replicas: 5, requests: {cpu: 1}, strategy: aggregated}
      blog/free: {replicas: 50, requests: {cpu: 1}, strategy: aggregated}
    expect:
      shop/old: Kept
      shop/new: {status: Pending, blockedBy: namespace-quota}
      blog/free: Placed

  - name: a static assignment caps the namespace on its one cluster
    workloads:
      shop/web: {replicas: 3, requests: {cpu: 1}, placement: {clusterAffinity: {clusterNames: [paris]}}}
    expect:
      shop/web: {status: Pending, blockedBy: cluster-quota}

  - name: a member's own quota leaves what it does not report as used
    objects:
      - apiVersion: v1
        kind: ResourceQuota
        metadata: {namespace: blog, name: own, labels: {berth.dev/cluster: dublin}}
        spec: {hard: {requests.cpu: "10"}}
        status: {used: {requests.cpu: "8"}}
    workloads:
      blog/web: {replicas: 3, requests: {cpu: 1}, placement: {clusterAffinity: {clusterNames: [dublin]}}}
    expect:
      blog/web: {status: Pending, blockedBy: member-quota}

  - name: a namespace that is over may shrink, and the plan says what the webhook will do
    workloads:
      shop/web: {replicas: 12, requests: {cpu: 1}, strategy: aggregated, running: {dublin: 15}}
    expect:
      shop/web: {clusters: {dublin: 12}}
