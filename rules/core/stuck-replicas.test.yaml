clusters:
  bern:
    status:
      resourceSummary:
        allocatable: {cpu: 1, pods: 100}
        allocated: {cpu: 1, pods: 1}
        allocating: {cpu: 2, pods: 2}
  graz: {capacity: {cpu: 30}}

cases:
  - name: a plan does not move replicas that wait for a node
    workloads:
      app/web:
        replicas: 3
        requests: {cpu: 1}
        strategy: dynamic
        running: {bern: 3}
        status:
          aggregatedStatus: [{clusterName: bern, health: Unhealthy, status: {replicas: 3, readyReplicas: 1}}]
    expect:
      app/web: {clusters: {bern: 3}}

  - name: what the descheduler cut does not go back, though the totals have room
    clusters: {wien: {capacity: {cpu: 900}}, graz: {capacity: {cpu: 30}}}
    workloads:
      app/some:
        replicas: 9
        requests: {cpu: 2}
        strategy: dynamic
        running: {wien: 4}
        status:
          aggregatedStatus: [{clusterName: wien, health: Unhealthy, status: {replicas: 9, updatedReplicas: 9, readyReplicas: 3}}]
      app/all:
        replicas: 2
        requests: {cpu: 2}
        strategy: aggregated
        running: {wien: 0}
        status:
          aggregatedStatus: [{clusterName: wien, health: Unhealthy, status: {replicas: 2}}]
    expect:
      app/some: {clusters: {wien: 4, graz: 5}}
      app/all: {clusters: {graz: 2}}

  - name: a rollout's surge, and pods that a member's autoscaler added, are no cut
    clusters: {wien: {capacity: {cpu: 900}}, graz: {capacity: {cpu: 30}}}
    workloads:
      app/rolling:
        replicas: 6
        requests: {cpu: 2}
        strategy: aggregated
        running: {wien: 4}
        status:
          aggregatedStatus: [{clusterName: wien, health: Unhealthy, status: {replicas: 5, updatedReplicas: 2, readyReplicas: 3}}]
      app/scaled:
        replicas: 7
        requests: {cpu: 2}
        strategy: aggregated
        labels: {resourcetemplate.karmada.io/retain-replicas: "true"}
        running: {wien: 4}
        status:
          aggregatedStatus: [{clusterName: wien, health: Unhealthy, status: {replicas: 7, readyReplicas: 4}}]
    expect:
      app/rolling: {clusters: {wien: 6}}
      app/scaled: {clusters: {wien: 7}}
