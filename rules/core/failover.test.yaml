clusters:
  down: {taints: ["outage:NoExecute"]}
  closed: {taints: ["maintenance:NoSchedule"]}
  healthy: {}

cases:
  - name: an untolerated NoExecute taint evicts at once, and NoSchedule never does
    workloads:
      shop/web: {running: {down: 1, closed: 1, healthy: 1}}
      shop/away: {running: {healthy: 1}}
    expect:
      shop/web: {evicted: {down: 0}}
      shop/away: {evicted: {}}

  - name: the first toleration that covers the taint sets the time
    workloads:
      shop/patient:
        running: {down: 1}
        placement:
          clusterTolerations:
            - {key: outage, operator: Exists, tolerationSeconds: 300}
            - {operator: Exists, tolerationSeconds: 10}
      shop/agent:
        running: {down: 1}
        placement:
          clusterTolerations:
            - {key: outage, operator: Exists}
            - {operator: Exists, tolerationSeconds: 10}
    expect:
      shop/patient: {evicted: {down: 300}}
      shop/agent: {evicted: {}}

  - name: a toleration that has not been applied yet does not count
    workloads:
      shop/web:
        running: {down: 1}
        placementChanged: true
        annotations: {policy.karmada.io/applied-placement: "{}"}
        placement: {clusterTolerations: [{operator: Exists}]}
    expect:
      shop/web: {evicted: {down: 0}}

  - name: an unhealthy application leaves if its policy says so and its dependencies follow it
    workloads:
      shop/web:
        running: {healthy: 1, closed: 1}
        spec:
          propagateDeps: true
          failover: {application: {decisionConditions: {tolerationSeconds: 60}}}
        status:
          aggregatedStatus:
            - {clusterName: healthy, health: Unhealthy}
            - {clusterName: closed, health: Unknown}
      shop/bare:
        running: {healthy: 1}
        spec: {failover: {application: {decisionConditions: {tolerationSeconds: 60}}}}
        status: {aggregatedStatus: [{clusterName: healthy, health: Unhealthy}]}
      shop/no-policy:
        running: {healthy: 1}
        spec: {propagateDeps: true}
        status: {aggregatedStatus: [{clusterName: healthy, health: Unhealthy}]}
    expect:
      shop/web: {evicted: {healthy: 60}}
      shop/bare: {evicted: {}}
      shop/no-policy: {evicted: {}}

  - name: work is evicted from a cluster that has left the fleet, and a finished Job from none
    workloads:
      shop/web: {running: {retired: 1, healthy: 1}}
      shop/done:
        apiVersion: batch/v1
        kind: Job
        running: {down: 1}
        status: {aggregatedStatus: [{clusterName: down, status: {conditions: [{type: Complete, status: "True"}]}}]}
    expect:
      shop/web:  {evicted: {retired: 0}, status: Kept}
      shop/done: {evicted: {}}
