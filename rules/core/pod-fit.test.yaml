clusters:
  plain:   {capacity: {cpu: 40}}
  busy:    {capacity: {cpu: 40, amd.com/gpu: 4}}
  growing: {capacity: {cpu: 2}, annotations: {berth.dev/headroom: "cpu=100, amd.com/gpu=8"}}

cases:
  - name: a CronJob or a DaemonSet goes only where its pod could start
    objects:
      - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {namespace: lab, name: all},
         spec: {placement: {}, resourceSelectors: [{apiVersion: batch/v1, kind: CronJob}, {apiVersion: apps/v1, kind: DaemonSet}]}}
      - apiVersion: batch/v1
        kind: CronJob
        metadata: {namespace: lab, name: render}
        spec: {jobTemplate: {spec: {parallelism: 9, template: {spec: {containers: [{name: main, resources: {limits: {amd.com/gpu: 4}}}]}}}}}
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: {namespace: lab, name: cache}
        spec: {template: {spec: {containers: [{name: main, resources: {requests: {cpu: 48}}}]}}}
    expect:
      lab/render-cronjob:  {clusters: [busy, growing], denied: {plain: pod-can-run}}
      lab/cache-daemonset: {clusters: [growing]}
