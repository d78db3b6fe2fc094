cases:
  - name: a Knative Service starts with its least scale
    manifest:
      apiVersion: serving.knative.dev/v1
      kind: Service
      spec:
        template:
          metadata: {annotations: {autoscaling.knative.dev/min-scale: "3"}}
          spec: {containers: [{resources: {requests: {cpu: 2}}}]}
    expect:
      components: {revision: {replicas: 3, requests: {cpu: 2}}}

  - name: each part of an InferenceService has its own count, and KServe's default size
    manifest:
      apiVersion: serving.kserve.io/v1beta1
      kind: InferenceService
      spec:
        predictor: {minReplicas: 2, triton: {resources: {limits: {cpu: 4}}}, workerSpec: {pipelineParallelSize: 3, tensorParallelSize: 2}}
        transformer: {minReplicas: 0, containers: [{name: prepare}]}
    expect:
      components:
        predictor:        {replicas: 2, requests: {cpu: 4, memory: 2Gi, nvidia.com/gpu: 2}}
        predictor-worker: {replicas: 4, requests: {nvidia.com/gpu: 2}}
        transformer:      {replicas: 1, requests: {cpu: 1, memory: 2Gi}}

  - name: a stopped InferenceService has no pods
    manifest:
      apiVersion: serving.kserve.io/v1beta1
      kind: InferenceService
      metadata: {annotations: {serving.kserve.io/stop: "true"}}
      spec: {predictor: {model: {}}}
    expect: {components: {predictor: {replicas: 0}}}
