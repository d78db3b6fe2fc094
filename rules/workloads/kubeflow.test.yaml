cases:
  - name: a Notebook is one pod
    manifest:
      apiVersion: kubeflow.org/v1
      kind: Notebook
      spec:
        template: &gpu {spec: {containers: [{name: main, resources: {requests: {nvidia.com/gpu: 1}}}]}}
    expect: {replicas: 1, requests: {nvidia.com/gpu: 1}}

  - name: each role of a PyTorchJob is a component
    manifest:
      apiVersion: kubeflow.org/v1
      kind: PyTorchJob
      spec: {pytorchReplicaSpecs: {Master: {template: *gpu}, Worker: {replicas: 7, template: *gpu}}}
    expect:
      components: {master: {replicas: 1}, worker: {replicas: 7, requests: {nvidia.com/gpu: 1}}}

  - name: an MPIJob has no worker unless it says so
    manifest:
      apiVersion: kubeflow.org/v2beta1
      kind: MPIJob
      spec: {mpiReplicaSpecs: {Launcher: {template: *gpu}, Worker: {template: *gpu}}}
    expect:
      components: {Launcher: {replicas: 1}, Worker: {replicas: 0}}

  - name: an XGBoostJob has roles too
    manifest: {apiVersion: kubeflow.org/v1, kind: XGBoostJob, spec: {xgbReplicaSpecs: {Worker: {replicas: 3, template: *gpu}}}}
    expect:
      components: {worker: {replicas: 3, requests: {nvidia.com/gpu: 1}}}

  - name: a stopped Notebook requests nothing
    manifest: {apiVersion: kubeflow.org/v1, kind: Notebook, metadata: {annotations: {kubeflow-resource-stopped: ""}}, spec: {template: *gpu}}
    expect: {requests: {}}

  - name: a TrainJob has its nodes
    manifest:
      apiVersion: trainer.kubeflow.org/v1alpha1
      kind: TrainJob
      spec: {runtimeRef: {name: jax}, trainer: {numNodes: 5, resourcesPerNode: {requests: {cpu: 6}}}}
    expect:
      components: {node: {replicas: 5, requests: {cpu: 6}}}
