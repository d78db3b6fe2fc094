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
