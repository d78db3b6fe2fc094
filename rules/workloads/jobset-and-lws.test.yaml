cases:
  - name: a JobSet runs the pods of every copy of every job
    manifest:
      apiVersion: jobset.x-k8s.io/v1alpha2
      kind: JobSet
      spec:
        replicatedJobs:
          - name: shards
            replicas: 3
            template: {spec: {parallelism: 5, completions: 4, template: &pod {spec: {containers: [{name: main, resources: {requests: {cpu: 2}}}]}}}}
    expect:
      components: {shards: {replicas: 12, requests: {cpu: 2}}}

  - name: a group's size includes its leader
    manifest:
      apiVersion: leaderworkerset.x-k8s.io/v1
      kind: LeaderWorkerSet
      spec: {replicas: 3, leaderWorkerTemplate: {size: 5, workerTemplate: *pod}}
    expect:
      components: {leader: {replicas: 3, requests: {cpu: 2}}, worker: {replicas: 12, requests: {cpu: 2}}}
