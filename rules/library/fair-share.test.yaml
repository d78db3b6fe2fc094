library: fair-share
now: 2026-12-01T12:00:00Z
data:
  teams:
    vision: {guarantee: {nvidia.com/gpu: 8}}
    speech: {guarantee: {nvidia.com/gpu: 8}, weight: 3, minRunTime: 10m}
    web:    {guarantee: {cpu: 10}}
clusters:
  dc: {capacity: {cpu: 100, nvidia.com/gpu: 16}}

cases:
  - name: a guarantee goes before older borrowing, and a label names the team
    workloads:
      guest/old:  {replicas: 16, requests: {nvidia.com/gpu: 1}, age: 5h}
      shared/new: {labels: {berth.dev/team: vision}, replicas: 8, requests: {nvidia.com/gpu: 1}}
    expect: {guest/old: Pending, shared/new: Placed}

  - name: idle room is shared by weight
    clusters: {dc: {capacity: {nvidia.com/gpu: 48}}}
    workloads:
      vision/a: {replicas: 12, requests: {nvidia.com/gpu: 1}, age: 5h}
      vision/b: {replicas: 12, requests: {nvidia.com/gpu: 1}, age: 4h}
      speech/a: {replicas: 12, requests: {nvidia.com/gpu: 1}, age: 3h}
      speech/b: {replicas: 12, requests: {nvidia.com/gpu: 1}, age: 2h}
      speech/c: {replicas: 11, requests: {nvidia.com/gpu: 1}, age: 1h}
    expect: {vision/a: Placed, vision/b: Pending, speech/a: Placed, speech/b: Placed, speech/c: Placed}

  - name: a share is of the resource that the team uses most
    workloads:
      etl/big:   {replicas: 90, requests: {cpu: 1}, running: {dc: 90}}
      guest/big: {replicas: 8, requests: {nvidia.com/gpu: 1}, running: {dc: 8}}
      etl/next:   {replicas: 5, requests: {nvidia.com/gpu: 1}, age: 5h}
      guest/next: {replicas: 5, requests: {nvidia.com/gpu: 1}}
    expect: {etl/next: Pending, guest/next: Placed}

  - name: a team takes back just what it needs, from the newest borrower
    rebalance: place-pending
    workloads:
      vision/a: {replicas: 8, requests: {nvidia.com/gpu: 1}, running: {dc: 8}, age: 5h}
      vision/b: {replicas: 4, requests: {nvidia.com/gpu: 1}, running: {dc: 4}, age: 4h}
      vision/c: {replicas: 4, requests: {nvidia.com/gpu: 1}, running: {dc: 4}, age: 3h}
      speech/a: {replicas: 4, requests: {nvidia.com/gpu: 1}}
    expect: {vision/a: Kept, vision/b: Kept, vision/c: {status: Pending, clusters: []}, speech/a: Placed}

  - name: two jobs that each fit the guarantee do not both claim it
    rebalance: place-pending
    workloads:
      guest/a:  {replicas: 8, requests: {nvidia.com/gpu: 1}, running: {dc: 8}, age: 5h}
      guest/b:  {replicas: 8, requests: {nvidia.com/gpu: 1}, running: {dc: 8}, age: 4h}
      speech/a: {replicas: 8, requests: {nvidia.com/gpu: 1}, age: 2h}
      speech/b: {replicas: 8, requests: {nvidia.com/gpu: 1}, age: 1h}
    expect: {guest/a: Kept, guest/b: Pending, speech/a: Placed, speech/b: Pending}

  - name: a borrower has its least run time
    rebalance: place-pending
    workloads:
      speech/a: {replicas: 16, requests: {nvidia.com/gpu: 1}, running: {dc: 16}, status: {lastScheduledTime: "2026-12-01T11:50:01Z"}}
      vision/a: {replicas: 4, requests: {nvidia.com/gpu: 1}}
    expect: {speech/a: Kept, vision/a: Pending}

  - name: and no more
    rebalance: place-pending
    workloads:
      speech/a: {replicas: 16, requests: {nvidia.com/gpu: 1}, running: {dc: 16}, status: {lastScheduledTime: "2026-12-01T11:50:00Z"}}
      vision/a: {replicas: 4, requests: {nvidia.com/gpu: 1}}
    expect: {speech/a: Pending, vision/a: Placed}

  - name: work that holds data fills the guarantee first, and is never stopped
    rebalance: place-pending
    workloads:
      vision/job: {replicas: 8, requests: {nvidia.com/gpu: 1}, running: {dc: 8}, age: 5h}
      vision/db:  {kind: StatefulSet, replicas: 8, requests: {nvidia.com/gpu: 1}, running: {dc: 8}}
      speech/a:   {replicas: 8, requests: {nvidia.com/gpu: 1}}
    expect: {vision/db: Kept, vision/job: Pending, speech/a: Placed}

  - name: work that uses nothing guaranteed is no borrower
    rebalance: place-pending
    clusters: {dc: {capacity: {memory: 8Gi, nvidia.com/gpu: 16}}}
    workloads:
      shop/cache: {requests: {memory: 8Gi}, running: {dc: 1}}
      speech/a:   {requests: {memory: 1Gi, nvidia.com/gpu: 1}}
    expect: {shop/cache: Kept, speech/a: Pending}

  - name: a guarantee of cores gives no claim on GPUs
    rebalance: place-pending
    workloads:
      guest/a: {replicas: 16, requests: {nvidia.com/gpu: 1}, running: {dc: 16}}
      web/a:   {requests: {cpu: 1, nvidia.com/gpu: 1}}
    expect: {guest/a: Kept, web/a: Pending}
