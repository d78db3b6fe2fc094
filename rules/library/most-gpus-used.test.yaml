library: most-gpus-used
clusters:
  paris: {capacity: {nvidia.com/gpu: 16}}

cases:
  - name: one large job outweighs two older small ones
    workloads:
      b/one:   {age: 3h, requests: {nvidia.com/gpu: 1}, strategy: aggregated}
      b/two:   {age: 2h, requests: {nvidia.com/gpu: 1}, strategy: aggregated}
      a/large: {age: 1h, requests: {nvidia.com/gpu: 16}, strategy: aggregated}
    expect:
      a/large: Placed
      b/one:   Pending

  - name: the largest job waits where two others fill the cluster
    workloads:
      a/nine:    {requests: {nvidia.com/gpu: 9}, strategy: aggregated}
      a/eight-0: {requests: {nvidia.com/gpu: 8}, strategy: aggregated}
      a/eight-1: {requests: {nvidia.com/gpu: 8}, strategy: aggregated}
      a/three-0: {requests: {nvidia.com/gpu: 3}, strategy: aggregated}
      a/three-1: {requests: {nvidia.com/gpu: 3}, strategy: aggregated}
    expect:
      a/nine:    Pending
      a/eight-0: Placed
      a/eight-1: Placed
