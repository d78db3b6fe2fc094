clusters:
  paris:  {capacity: {cpu: 16}}

cases:
  - name: a gang that does not fit whole leaves its room to others
    workloads:
      ml/worker-0: &worker {requests: {cpu: 8}, strategy: aggregated, labels: {berth.dev/gang: train}}
      ml/worker-1: *worker
      ml/worker-2: *worker
      ml/notebook: {requests: {cpu: 1}, strategy: aggregated}
    expect:
      ml/worker-0: {status: Pending, blockedBy: gang}
      ml/worker-1: Pending
      ml/notebook: Placed

  - name: a namesake in another namespace is another gang
    workloads:
      ml/worker-0:    *worker
      ml/worker-1:    *worker
      other/worker-0: *worker
    expect:
      ml/worker-0:    Placed
      ml/worker-1:    Placed
      other/worker-0: Pending

  - name: members wait until there are as many as the size says
    workloads:
      ml/worker-0: {requests: {cpu: 1}, strategy: aggregated, labels: {berth.dev/gang: train}, annotations: {berth.dev/gang-size: "3"}}
      ml/worker-1: *worker
    expect:
      ml/worker-0: {status: Pending, blockedBy: gang}
      ml/worker-1: {status: Pending, blockedBy: gang}

  - name: a size that is no number holds the gang, and nothing else
    workloads:
      ml/worker-0: {requests: {cpu: 1}, strategy: aggregated, labels: {berth.dev/gang: train}, annotations: {berth.dev/gang-size: three}}
      ml/worker-1: *worker
      ml/notebook: {requests: {cpu: 1}, strategy: aggregated}
    expect:
      ml/worker-0: {status: Suspended, blockedBy: gang-size-unreadable}
      ml/worker-1: Pending
      ml/notebook: Placed
