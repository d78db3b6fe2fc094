library: cpu-off-gpu
clusters:
  gpus:  {capacity: {cpu: 100, nvidia.com/gpu: 8}}
  plain: {capacity: {cpu: 10, nvidia.com/gpu: 0}}

cases:
  - name: only work that requests a GPU, or opts out, goes to a GPU cluster
    workloads:
      ml/etl:     {requests: {cpu: 1}, strategy: aggregated}
      ml/train:   {requests: {cpu: 1, nvidia.com/gpu: 1}, strategy: aggregated}
      ml/monitor: {requests: {cpu: 1}, labels: {berth.dev/allow-gpu-clusters: "true"}}
    expect:
      ml/etl:     {clusters: [plain], denied: {gpus: cpu-work-off-gpu-clusters}}
      ml/train:   {clusters: [gpus]}
      ml/monitor: {clusters: [gpus, plain]}

  - name: what runs no pods still goes everywhere
    workloads:
      ml/settings: {apiVersion: v1, kind: ConfigMap, replicas: 0}
    expect:
      ml/settings: {clusters: [gpus, plain]}
