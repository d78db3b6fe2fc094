cases:
  - name: the annotation lists what comes first, in its own namespace unless it names another
    clusters: {paris: {}}
    workloads:
      kube-system/cni: {}
      monitoring/metrics: {}
      monitoring/alerts: {annotations: {berth.dev/after: "kube-system/cni, metrics,"}}
    expect:
      monitoring/alerts: {after: [kube-system/cni, monitoring/metrics]}
      monitoring/metrics: {after: []}

  - name: a custom resource comes after the definition of its own kind
    clusters:
      paris:
        status:
          apiEnablements:
            - {groupVersion: mesh.example.org/v1, resources: [{name: routes, kind: Route}, {name: gates, kind: Gate}]}
    workloads:
      mesh/routes.mesh.example.org: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition}
      mesh/north: {apiVersion: mesh.example.org/v1, kind: Route}
      mesh/front: {apiVersion: mesh.example.org/v1, kind: Gate}
    expect:
      mesh/north: {after: [mesh/routes.mesh.example.org]}
      mesh/front: {after: []}
