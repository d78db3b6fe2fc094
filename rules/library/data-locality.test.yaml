library: data-locality
clusters:
  paris: {labels: {dataset.berth.dev/photos: "true", dataset.berth.dev/captions: "true"}}
  ohio:  {labels: {dataset.berth.dev/photos: "true"}}
  oslo:  {}

cases:
  - name: a workload goes only where all of its datasets are
    workloads:
      ml/resize: {annotations: {berth.dev/datasets: photos}}
      ml/train:  {annotations: {berth.dev/datasets: "photos, captions"}}
      ml/notes:  {}
    expect:
      ml/resize: {clusters: [ohio, paris]}
      ml/train:  {clusters: [paris], denied: {ohio: run-beside-datasets}}
      ml/notes:  {clusters: [ohio, oslo, paris]}

  - name: it waits for a dataset that no cluster holds
    workloads:
      ml/train: {annotations: {berth.dev/datasets: speech}}
    expect:
      ml/train: {status: Pending, blockedBy: run-beside-datasets}
