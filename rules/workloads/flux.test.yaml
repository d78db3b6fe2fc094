cases:
  - name: a HelmRelease brings its values and its credentials
    manifest:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      spec:
        kubeConfig: {secretRef: {name: access}}
        valuesFrom: [{kind: ConfigMap, name: values}]
    expect: {dependencies: [ConfigMap/values, Secret/access]}
