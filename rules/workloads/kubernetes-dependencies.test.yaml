cases:
  - name: a DaemonSet brings what its pods refer to
    manifest:
      apiVersion: apps/v1
      kind: DaemonSet
      spec:
        template: &pods
          spec:
            containers: [{name: app, envFrom: [{secretRef: {name: token}}]}]
            volumes: [{name: settings, configMap: {name: settings}}]
    expect: {dependencies: [ConfigMap/settings, Secret/token]}

  - name: so does a CronJob
    manifest: {apiVersion: batch/v1, kind: CronJob, spec: {jobTemplate: {spec: {template: *pods}}}}
    expect: {dependencies: [ConfigMap/settings, Secret/token]}

  - name: a Pod brings its service account
    manifest: {apiVersion: v1, kind: Pod, spec: {serviceAccountName: runner, containers: [{name: app}]}}
    expect: {dependencies: [ServiceAccount/runner]}

  - name: a StatefulSet's own claims are no dependencies
    manifest:
      apiVersion: apps/v1
      kind: StatefulSet
      spec:
        volumeClaimTemplates: [{metadata: {name: own}}]
        template:
          spec:
            containers: [{name: db}]
            volumes:
              - {name: own, persistentVolumeClaim: {claimName: own}}
              - {name: shared, persistentVolumeClaim: {claimName: shared}}
    expect: {dependencies: [PersistentVolumeClaim/shared]}

  - name: an Ingress brings its certificates
    manifest: {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {tls: [{secretName: cert}, {hosts: [a.example]}]}}
    expect: {dependencies: [Secret/cert]}

  - name: a ServiceImport brings the derived Service and its endpoints
    manifest: {apiVersion: multicluster.x-k8s.io/v1alpha1, kind: ServiceImport, metadata: {name: db}}
    expect: {dependencies: [Service/derived-db, EndpointSlice/kubernetes.io/service-name=derived-db]}
