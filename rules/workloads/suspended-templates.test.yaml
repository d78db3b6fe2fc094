cases:
  - name: a suspended Job keeps its count, and requests nothing
    manifest:
      apiVersion: batch/v1
      kind: Job
      spec: &suspended {suspend: true, parallelism: 3, template: &pod {spec: {containers: [{name: main, resources: {requests: {cpu: 5}}}]}}}
    expect: {replicas: 3, requests: {}}

  - name: one that waits in a Kueue queue is counted
    manifest: {apiVersion: batch/v1, kind: Job, metadata: {labels: {kueue.x-k8s.io/queue-name: night}}, spec: *suspended}
    expect: {replicas: 3, requests: {cpu: 5}}

  - name: a training job is suspended by its run policy
    manifest: {apiVersion: kubeflow.org/v1, kind: MPIJob, spec: {runPolicy: {suspend: true}, mpiReplicaSpecs: {Worker: {replicas: 4, template: *pod}}}}
    expect: {components: {Worker: {replicas: 0}}}
