clusters:
  cork: {capacity: {cpu: 12}}
  bath: {capacity: {cpu: 12}}
  york: {capacity: {cpu: 6}}

cases:
  - name: what has finished holds neither room nor quota
    clusters: {cork: {capacity: {cpu: 12}}}
    objects:
      - apiVersion: policy.karmada.io/v1alpha1
        kind: FederatedResourceQuota
        metadata: {namespace: lab, name: cap}
        spec: {overall: {cpu: 12}}
    workloads:
      lab/crashed:
        apiVersion: batch/v1
        kind: Job
        requests: {cpu: 10}
        strategy: aggregated
        running: {cork: 1}
        status: {aggregatedStatus: [{clusterName: cork, status: {conditions: [{type: Failed, status: "True"}]}}]}
      lab/retry: {apiVersion: batch/v1, kind: Job, requests: {cpu: 10}, strategy: aggregated}
    expect:
      lab/crashed: Kept
      lab/retry: {clusters: {cork: 1}}

  - name: a JobSet and a RayJob say in their own words that they are over
    rebalance: drain=cork
    workloads:
      lab/set:
        apiVersion: jobset.x-k8s.io/v1alpha2
        kind: JobSet
        strategy: aggregated
        placement: {clusterAffinity: {clusterNames: [bath]}}
        placementChanged: true
        running: {cork: 1}
        status: {aggregatedStatus: [{clusterName: cork, status: {terminalState: Completed}}]}
      lab/ray:
        apiVersion: ray.io/v1
        kind: RayJob
        strategy: aggregated
        placement: {clusterAffinity: {clusterNames: [bath]}}
        placementChanged: true
        running: {cork: 1}
        status: {aggregatedStatus: [{clusterName: cork, status: {jobDeploymentStatus: ValidationFailed}}]}
    expect:
      lab/set: {status: Kept, clusters: [cork]}
      lab/ray: {status: Kept, clusters: [cork]}

  - name: neither a drain nor a new placement runs it again
    rebalance: drain=cork
    workloads:
      lab/flow:
        apiVersion: argoproj.io/v1alpha1
        kind: Workflow
        strategy: aggregated
        placement: {clusterAffinity: {clusterNames: [bath]}}
        placementChanged: true
        running: {cork: 1}
        status: {aggregatedStatus: [{clusterName: cork, status: {phase: Succeeded}}]}
    expect:
      lab/flow: {status: Kept, clusters: [cork]}

  - name: a share that has finished stays while the other moves
    rebalance: [drain=bath, drain=cork]
    workloads:
      lab/sweep:
        apiVersion: batch/v1
        kind: Job
        replicas: 5
        strategy: dynamic
        running: {cork: 2, bath: 3}
        status: {aggregatedStatus: [{clusterName: cork, status: {conditions: [{type: Complete, status: "True"}]}}]}
    expect:
      lab/sweep: {clusters: {cork: 2, york: 3}}

  - name: a running Job's other share does not grow
    rebalance: drain=cork
    workloads:
      lab/sweep: {apiVersion: batch/v1, kind: Job, replicas: 4, requests: {cpu: 1}, strategy: dynamic, running: {cork: 3, bath: 1}}
    expect:
      lab/sweep: {clusters: {bath: 1, york: 3}}

  - name: two services move rather than one Job
    rebalance: level
    clusters: {cork: {capacity: {cpu: 12}}, bath: {capacity: {cpu: 12}}}
    workloads:
      lab/fit:  {apiVersion: batch/v1, kind: Job, requests: {cpu: 6}, strategy: aggregated, running: {cork: 1}}
      app/east: {requests: {cpu: 3}, strategy: aggregated, running: {cork: 1}}
      app/west: {requests: {cpu: 3}, strategy: aggregated, running: {cork: 1}}
    expect:
      lab/fit:  {clusters: [cork]}
      app/east: {clusters: [bath]}
      app/west: {clusters: [bath]}

  - name: a Flink batch job that is over stays, and a stream that stopped at a savepoint may move
    rebalance: drain=cork
    clusters: {cork: {}, bath: {}}
    workloads:
      lab/batch:
        kind: FlinkDeployment
        strategy: aggregated
        running: {cork: 1}
        status: {aggregatedStatus: [{clusterName: cork, status: {lifecycleState: STABLE, jobStatus: {state: FINISHED}}}]}
      lab/stream:
        kind: FlinkDeployment
        strategy: aggregated
        running: {cork: 1}
        status: {aggregatedStatus: [{clusterName: cork, status: {lifecycleState: SUSPENDED, jobStatus: {state: FINISHED}}}]}
    expect:
      lab/batch:  {clusters: [cork]}
      lab/stream: {clusters: [bath]}
