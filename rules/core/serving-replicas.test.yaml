clusters:
  bern:  {capacity: {cpu: 30}}
  graz:  {capacity: {cpu: 30}}
  split: {capacity: {cpu: 30}, taints: ["cluster.karmada.io/unreachable:NoSchedule"]}

cases:
  - name: a scale-down takes the unreachable, then the unready, then what serves
    workloads:
      app/seven:
        replicas: 7
        strategy: dynamic
        running: {bern: 3, graz: 5, split: 4}
        status: &reports
          aggregatedStatus: [{clusterName: graz, health: Unhealthy, status: {replicas: 5, readyReplicas: 2}}]
      app/five: {replicas: 5, strategy: aggregated, running: {bern: 3, graz: 5, split: 4}, status: *reports}
      app/nine: {replicas: 9, strategy: dynamic, running: {bern: 3, graz: 5, split: 4}, status: *reports}
    expect:
      app/seven: {clusters: {bern: 3, graz: 4}}
      app/five:  {clusters: {bern: 3, graz: 2}}
      app/nine:  {clusters: {bern: 3, graz: 5, split: 1}}

  - name: a spread still gets its second cluster
    workloads:
      app/web:
        replicas: 3
        strategy: dynamic
        placement:
          clusterAffinity: {clusterNames: [bern, split]}
          spreadConstraints: [{spreadByField: cluster, minGroups: 2, maxGroups: 2}]
        running: {bern: 3, split: 9}
    expect:
      app/web: {clusters: {bern: 2, split: 1}}

  - name: a scale-up past the quota removes no copy to pay for the others
    objects:
      - apiVersion: policy.karmada.io/v1alpha1
        kind: FederatedResourceQuota
        metadata: {namespace: app, name: cap}
        spec: {overall: {cpu: 9}}
    workloads:
      app/web: {replicas: 3, requests: {cpu: 2}, running: {bern: 2, graz: 2}}
    expect:
      app/web: {status: Pending, clusters: {bern: 2, graz: 2}, blockedBy: namespace-quota}

  - name: a scale-up does not leave its full cluster for a later term
    clusters: {small: {capacity: {cpu: 4}}, large: {capacity: {cpu: 50}}}
    workloads:
      app/web:
        replicas: 6
        requests: {cpu: 1}
        strategy: aggregated
        placement:
          clusterAffinities: [{affinityName: a, clusterNames: [small]}, {affinityName: b, clusterNames: [large]}]
        running: {small: 4}
    expect:
      app/web: {status: Pending, clusters: {small: 4}}

  - name: a copy whose count the member owns is not resized, but a new one may start
    rebalance: drain=bern
    clusters: {bern: {}, graz: {}, linz: {}}
    workloads:
      app/cornered:
        labels: {resourcetemplate.karmada.io/retain-replicas: "true"}
        replicas: 5
        strategy: dynamic
        placement: {clusterAffinity: {exclude: [linz]}}
        running: {bern: 2, graz: 3}
      app/free:
        labels: {resourcetemplate.karmada.io/retain-replicas: "true"}
        replicas: 5
        strategy: dynamic
        running: {bern: 2, graz: 3}
    expect:
      app/cornered: {clusters: {bern: 2, graz: 3}}
      app/free:     {clusters: {graz: 3, linz: 2}}

  - name: work that would dip stays while its disruption budget allows none
    rebalance: drain=bern
    objects:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {namespace: app, name: ledger}
        spec: {replicas: 2, template: {metadata: {labels: {app: ledger}}, spec: {containers: [{name: main}]}}}
      - apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {namespace: app, name: ledger}
        spec: {maxUnavailable: 0, selector: {matchLabels: {app: ledger}}}
    workloads:
      app/ledger: {replicas: 2, strategy: aggregated, running: {bern: 2}, spec: {failover: {cluster: {purgeMode: Directly}}}}
      app/audit:  {replicas: 2, strategy: aggregated, running: {bern: 2}, spec: {failover: {cluster: {purgeMode: Directly}}}}
    expect:
      app/ledger: {clusters: [bern]}
      app/audit:  {clusters: [graz], dips: true}

  - name: a scale-down keeps what serves under a later term, and all that it can of a database
    workloads:
      app/web:
        replicas: 3
        requests: {cpu: 1}
        strategy: dynamic
        placement:
          clusterAffinities: [{affinityName: a, clusterNames: [graz]}, {affinityName: b, clusterNames: [bern, split]}]
        running: {bern: 3, split: 5}
        status: {schedulerObservingAffinityName: b}
      app/db: {kind: StatefulSet, replicas: 5, requests: {cpu: 1}, strategy: dynamic, running: {bern: 5, split: 5}}
    expect:
      app/web: {clusters: {bern: 3}}
      app/db:  {clusters: {bern: 4, split: 1}}
