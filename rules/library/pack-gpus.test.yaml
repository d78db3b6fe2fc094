library: pack-gpus
cases:
  - name: a small job leaves a free block of 8 whole, even on a smaller cluster
    clusters:
      idle: {capacity: {nvidia.com/gpu: 8}}
      busy: {capacity: {nvidia.com/gpu: 16}, used: {nvidia.com/gpu: 13}}
    workloads:
      ml/notebook: {requests: {nvidia.com/gpu: 1}, strategy: aggregated}
    expect:
      ml/notebook: {clusters: {busy: 1}}
  - name: of two idle clusters, the larger stays free
    clusters:
      large: {capacity: {amd.com/gpu: 16}}
      small: {capacity: {amd.com/gpu: 8}}
    workloads:
      ml/notebook: {requests: {amd.com/gpu: 1}, strategy: aggregated}
    expect:
      ml/notebook: {clusters: {small: 1}}
  - name: of two alike, the fuller is filled
    clusters:
      emptier: {capacity: {nvidia.com/gpu: 8}, used: {nvidia.com/gpu: 1}}
      fuller:  {capacity: {nvidia.com/gpu: 8}, used: {nvidia.com/gpu: 5}}
    workloads:
      ml/notebook: {requests: {nvidia.com/gpu: 1}, strategy: aggregated}
    expect:
      ml/notebook: {clusters: {fuller: 1}}
  - name: work without a GPU takes GPU clusters' cores only when it must
    clusters:
      gpu:   {capacity: {cpu: 100, nvidia.com/gpu: 8}}
      plain: {capacity: {cpu: 10}}
    workloads:
      etl/small: {requests: {cpu: 4}, strategy: aggregated}
      etl/large: {requests: {cpu: 40}, strategy: aggregated}
    expect:
      etl/small: {clusters: {plain: 1}}
      etl/large: {clusters: {gpu: 1}}
