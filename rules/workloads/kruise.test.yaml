cases:
  - name: a CloneSet is like a Deployment
    manifest:
      apiVersion: apps.kruise.io/v1alpha1
      kind: CloneSet
      spec:
        replicas: 4
        template: &pods
          spec:
            containers: [{name: app, resources: {requests: {cpu: 1}}, envFrom: [{configMapRef: {name: settings}}]}]
    expect: {replicas: 4, requests: {cpu: 1}, dependencies: [ConfigMap/settings]}

  - name: a UnitedDeployment has its pods inside another template
    manifest:
      apiVersion: apps.kruise.io/v1alpha1
      kind: UnitedDeployment
      spec: {replicas: 6, template: {statefulSetTemplate: {spec: {template: *pods}}}}
    expect: {replicas: 6, requests: {cpu: 1}, dependencies: [ConfigMap/settings]}

  - name: a BroadcastJob counts with its parallelism
    manifest: {apiVersion: apps.kruise.io/v1alpha1, kind: BroadcastJob, spec: {parallelism: 2, template: *pods}}
    expect: {replicas: 2, requests: {cpu: 1}}

  - name: a SidecarSet brings what its containers refer to
    manifest:
      apiVersion: apps.kruise.io/v1alpha1
      kind: SidecarSet
      spec: {containers: [{name: proxy, envFrom: [{secretRef: {name: mesh}}]}]}
    expect: {dependencies: [Secret/mesh]}

  - name: a percentage counts as one pod
    manifest: {apiVersion: apps.kruise.io/v1beta1, kind: BroadcastJob, spec: {parallelism: 20%, template: *pods}}
    expect: {replicas: 1, requests: {cpu: 1}}

  - name: each kind is read in both API versions
    manifest: {apiVersion: apps.kruise.io/v1beta1, kind: CloneSet, spec: {replicas: 3, template: *pods}}
    expect: {replicas: 3, requests: {cpu: 1}, dependencies: [ConfigMap/settings]}
