library: oldest-first
clusters:
  paris: {capacity: {nvidia.com/gpu: 16}}

cases:
  - name: two younger jobs do not outweigh the oldest
    workloads:
      a/large: {age: 3h, requests: {nvidia.com/gpu: 16}, strategy: aggregated}
      b/one:   {age: 2h, requests: {nvidia.com/gpu: 1}, strategy: aggregated}
      b/two:   {age: 1h, requests: {nvidia.com/gpu: 1}, strategy: aggregated}
    expect:
      a/large: Placed
      b/one:   Pending

  - name: a younger job backfills what the next in line cannot use
    workloads:
      a/first:  {age: 3h, requests: {nvidia.com/gpu: 12}, strategy: aggregated}
      a/second: {age: 2h, requests: {nvidia.com/gpu: 8}, strategy: aggregated}
      b/small:  {age: 1h, requests: {nvidia.com/gpu: 4}, strategy: aggregated}
    expect:
      a/first:  Placed
      a/second: Pending
      b/small:  Placed

  - name: priority still comes before age
    workloads:
      a/old:    {age: 3h, requests: {nvidia.com/gpu: 16}, strategy: aggregated}
      b/urgent: {age: 1h, priority: 1, requests: {nvidia.com/gpu: 1}, strategy: aggregated}
    expect:
      a/old:    Pending
      b/urgent: Placed
