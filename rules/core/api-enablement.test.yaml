clusters:
  modern: {status: {apiEnablements: [{groupVersion: batch/v1, resources: [{name: jobs, kind: Job}]}]}}
  old:    {status: {apiEnablements: [{groupVersion: batch/v1beta1, resources: [{name: jobs, kind: Job}]}]}}
  silent: {}

cases:
  - name: a cluster must serve the kind in that version, unless it lists no APIs at all
    workloads:
      ml/train: {apiVersion: batch/v1, kind: Job}
    expect:
      ml/train: {clusters: [modern, silent], denied: {old: api-enablement}}
