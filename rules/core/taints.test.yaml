clusters:
  tainted: {taints: ["maintenance:NoSchedule"], capacity: {cpu: 100}}
  healthy: {capacity: {cpu: 10}}

cases:
  - name: only what tolerates a taint arrives
    workloads:
      shop/web:   {}
      shop/agent: {placement: {clusterTolerations: [{key: maintenance, operator: Exists}]}}
    expect:
      shop/web:   {clusters: [healthy], denied: {tainted: untolerated-taint}}
      shop/agent: {clusters: [healthy, tainted]}

  - name: what runs there stays, and grows elsewhere
    workloads:
      shop/web: {replicas: 8, requests: {cpu: 1}, strategy: dynamic, running: {tainted: 2, healthy: 2}}
    expect:
      shop/web: {clusters: {tainted: 2, healthy: 6}}
