clusters:
  ghent: {capacity: {cpu: 12}}
  porto: {capacity: {cpu: 90}, annotations: {berth.dev/cordoned: "true"}}

cases:
  - name: nothing arrives on a cordoned cluster, whatever it tolerates, and what runs there stays
    workloads:
      blog/new:  {replicas: 3, requests: {cpu: 1}, strategy: weighted}
      blog/bold: {placement: {clusterTolerations: [{operator: Exists}]}}
      blog/old:  {replicas: 2, requests: {cpu: 1}, strategy: dynamic, running: {porto: 2}}
    expect:
      blog/new:  {clusters: {ghent: 3}, denied: {porto: cordoned-cluster}}
      blog/bold: {clusters: [ghent]}
      blog/old:  {status: Kept, breaches: []}

  - name: a scale-up adds its replicas elsewhere
    workloads:
      blog/free: {replicas: 4, requests: {cpu: 1}, strategy: dynamic, running: {ghent: 1, porto: 1}}
      blog/even: {replicas: 6, requests: {cpu: 1}, strategy: weighted, running: {ghent: 1, porto: 1}}
    expect:
      blog/free: {clusters: {ghent: 3, porto: 1}}
      blog/even: {clusters: {ghent: 5, porto: 1}}

  - name: any other value is no cordon
    clusters:
      porto: {capacity: {cpu: 90}, annotations: {berth.dev/cordoned: "false"}}
    workloads:
      blog/new: {replicas: 40, requests: {cpu: 1}, strategy: aggregated}
    expect:
      blog/new: {clusters: {porto: 40}}
