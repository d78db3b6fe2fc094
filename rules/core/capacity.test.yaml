cases:
  - name: the batch fills what is free exactly, and the younger binding waits
    clusters:
      paris: {capacity: {cpu: 10}, used: {cpu: 4}}
    workloads:
      shop/first:  {replicas: 3, requests: {cpu: 2}, strategy: dynamic}
      shop/second: {replicas: 1, requests: {cpu: 1m}, strategy: dynamic}
    expect:
      shop/first:  {clusters: {paris: 3}}
      shop/second: {status: Pending, blockedBy: cluster-capacity}

  - name: capacity holds under fixed weights too
    clusters:
      paris: {capacity: {cpu: 3}}
    workloads:
      shop/web: {replicas: 4, requests: {cpu: 1}, strategy: weighted}
    expect:
      shop/web: {status: Pending, blockedBy: cluster-capacity}

  - name: a duplicate leaves out the cluster that has no room
    clusters:
      large: {capacity: {cpu: 8}}
      small: {capacity: {cpu: 1}}
    workloads:
      shop/web: {replicas: 2, requests: {cpu: 1}}
    expect:
      shop/web: {status: Partial, clusters: {large: 2}, denied: {small: cluster-capacity}}

  - name: a replica must fit one node, however much the cluster has in all
    clusters:
      small-nodes:
        capacity: {cpu: 40}
        spec:
          resourceModels:
            - {grade: 0, ranges: [{name: cpu, min: "0", max: "2"}]}
            - {grade: 1, ranges: [{name: cpu, min: "2", max: "4"}]}
            - {grade: 2, ranges: [{name: cpu, min: "4", max: "9223372036854775807"}]}
        status:
          resourceSummary: {allocatableModelings: [{grade: 0, count: 0}, {grade: 1, count: 20}, {grade: 2, count: 0}]}
    workloads:
      shop/large: {requests: {cpu: 8}, strategy: weighted}
      shop/small: {requests: {cpu: 2}, strategy: weighted}
    expect:
      shop/large: {status: Pending, blockedBy: node-capacity}
      shop/small: Placed

  - name: an autoscaler's headroom counts as room, up to what it declares
    clusters:
      elastic: {capacity: {cpu: 2}, annotations: {berth.dev/headroom: "cpu=6"}}
    workloads:
      shop/fits:   {replicas: 8, requests: {cpu: 1}, strategy: dynamic}
      shop/beyond: {replicas: 9, requests: {cpu: 1}, strategy: dynamic}
    expect:
      shop/fits:   {clusters: {elastic: 8}}
      shop/beyond: Pending

  - name: nodes that are not ready give no room
    clusters:
      ailing: {capacity: {cpu: 40}, status: {nodeSummary: {totalNum: 5, readyNum: 1}}}
    workloads:
      shop/fits:   {replicas: 8, requests: {cpu: 1}, strategy: dynamic}
      shop/beyond: {replicas: 9, requests: {cpu: 1}, strategy: dynamic}
    expect:
      shop/fits:   {clusters: {ailing: 8}}
      shop/beyond: {status: Pending, blockedBy: nodes-not-ready}

  - name: a control plane's cluster that reports no room takes only what is not divided by room
    clusters:
      silent:
        annotations: {berth.dev/live: "true"}
        status: {apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment}]}]}
    workloads:
      shop/fixed:   {replicas: 2, requests: {cpu: 1}, strategy: weighted}
      shop/by-room: {replicas: 2, requests: {cpu: 1}, strategy: dynamic}
    expect:
      shop/fixed:   {clusters: {silent: 2}}
      shop/by-room: {status: Pending, blockedBy: room-not-reported}

  - name: pods that cannot share a node go where there are enough nodes
    clusters:
      few:  {capacity: {cpu: 64}, status: {nodeSummary: {totalNum: 2, readyNum: 2}}}
      many: {capacity: {cpu: 16}, status: {nodeSummary: {totalNum: 4, readyNum: 4}}}
    workloads:
      shop/edge:
        replicas: 3
        requests: {cpu: 1}
        annotations: {berth.dev/template-facts: '{"version": 1, "exclusiveParts": [""]}'}
    expect:
      shop/edge: {clusters: {many: 3}, denied: {few: one-replica-per-node}}
