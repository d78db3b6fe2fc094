cases:
  - name: a RayJob has a head and its worker groups
    manifest:
      apiVersion: ray.io/v1
      kind: RayJob
      spec:
        rayClusterSpec: &cluster
          headGroupSpec:
            template: {spec: {serviceAccountName: ray, containers: [{name: head, resources: {requests: {cpu: 1, memory: 8Gi}}}]}}
          workerGroupSpecs:
            - groupName: crunch
              replicas: 3
              maxReplicas: 50
              template: {spec: {containers: [{name: worker, resources: {requests: {cpu: 4, memory: 2Gi}}}]}}
    expect:
      components:
        ray-head: {replicas: 1, requests: {cpu: 1, memory: 8Gi}}
        crunch:   {replicas: 3, requests: {cpu: 4, memory: 2Gi}}
      dependencies: [ServiceAccount/ray]

  - name: a RayService counts every pod as the largest
    manifest: {apiVersion: ray.io/v1, kind: RayService, spec: {rayClusterConfig: *cluster}}
    expect: {replicas: 4, requests: {cpu: 4, memory: 8Gi}}

  - name: a group is held between its bounds, has a pod for each host, and may be suspended
    manifest:
      apiVersion: ray.io/v1
      kind: RayService
      spec:
        rayClusterConfig:
          headGroupSpec: {template: {spec: {containers: [{name: head}]}}}
          workerGroupSpecs:
            - {groupName: low, minReplicas: 2, numOfHosts: 4, template: &tpu {spec: {containers: [{name: w, resources: {limits: {google.com/tpu: 4}}}]}}}
            - {groupName: high, replicas: 9, maxReplicas: 5, template: *tpu}
            - {groupName: spare, replicas: 9, suspend: true, template: *tpu}
    expect:
      components:
        ray-head: {replicas: 1, requests: {}}
        low:      {replicas: 8, requests: {google.com/tpu: 4}}
        high:     {replicas: 5}
        spare:    {replicas: 0}
