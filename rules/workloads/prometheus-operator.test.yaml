cases:
  - name: each shard has all the replicas, and containers patch the operator's own
    manifest:
      apiVersion: monitoring.coreos.com/v1
      kind: Prometheus
      spec:
        replicas: 2
        shards: 3
        secrets: [etcd]
        resources: {requests: {cpu: 1, memory: 8Gi}}
        thanos: {resources: {requests: {cpu: 500m}}}
        containers: [{name: prometheus, resources: {requests: {cpu: 2}}}]
    expect:
      components: {prometheus: {replicas: 6, requests: {cpu: 2500m, memory: 8Gi}}}
      dependencies: [Secret/etcd]

  - name: an Alertmanager asks for 200Mi by default
    manifest: {apiVersion: monitoring.coreos.com/v1, kind: Alertmanager, spec: {replicas: 3}}
    expect:
      components: {alertmanager: {replicas: 3, requests: {memory: 200Mi}}}
