clusters:
  home:   {labels: {berth.dev/jurisdiction: ch}, capacity: {cpu: 4}}
  abroad: {labels: {berth.dev/jurisdiction: sg}, capacity: {cpu: 64, nvidia.com/gpu: 8}}

cases:
  - name: a ConfigMap that must stay at home keeps its workload there
    library: [data-residency]
    objects:
      - {apiVersion: v1, kind: ConfigMap, metadata: {namespace: app, name: patients, labels: {berth.dev/data-residency: ch}}}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {namespace: app, name: clinic}
        spec: {template: {spec: {containers: [{name: main, envFrom: [{configMapRef: {name: patients}}]}]}}}
      - &policy
        apiVersion: policy.karmada.io/v1alpha1
        kind: PropagationPolicy
        metadata: {namespace: app, name: all}
        spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], propagateDeps: true, placement: {}}
    expect:
      app/clinic-deployment: {clusters: [home], denied: {abroad: keep-data-in-jurisdiction}}

  - name: a rule against work without a GPU does not turn on a GPU job's ConfigMap
    library: [cpu-off-gpu]
    objects:
      - {apiVersion: v1, kind: ConfigMap, metadata: {namespace: app, name: weights}}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {namespace: app, name: model}
        spec:
          template:
            spec:
              containers: [{name: main, envFrom: [{configMapRef: {name: weights}}], resources: {limits: {nvidia.com/gpu: 1}}}]
      - *policy
    expect:
      app/model-deployment: {clusters: [abroad]}

  - name: a Service goes to the later term with its pods, and one that selects none does not
    objects:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {namespace: app, name: site}
        spec:
          replicas: 3
          template:
            metadata: {labels: {app: site, track: stable}}
            spec: {containers: [{name: main, resources: {requests: {cpu: 2}}}]}
      - {apiVersion: v1, kind: Service, metadata: {namespace: app, name: www}, spec: {selector: {app: site}}}
      - {apiVersion: v1, kind: Service, metadata: {namespace: app, name: beta}, spec: {selector: {app: site, track: beta}}}
      - apiVersion: policy.karmada.io/v1alpha1
        kind: PropagationPolicy
        metadata: {namespace: app, name: site}
        spec:
          resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}, {apiVersion: v1, kind: Service}]
          placement:
            clusterAffinities: [{affinityName: near, clusterNames: [home]}, {affinityName: far, clusterNames: [abroad]}]
    expect:
      app/site-deployment: {clusters: [abroad]}
      app/www-service:     {clusters: [abroad]}
      app/beta-service:    {clusters: [home]}

  - name: a drain leaves the Service of a database that stays
    rebalance: drain=home
    objects:
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: {namespace: app, name: db}
        spec:
          volumeClaimTemplates: [{metadata: {name: rows}}]
          template: {metadata: {labels: {app: db}}, spec: {containers: [{name: main}]}}
      - {apiVersion: v1, kind: Service, metadata: {namespace: app, name: sql}, spec: {selector: {app: db}}}
    workloads:
      app/db:  {kind: StatefulSet, running: {home: 1, abroad: 1}}
      app/sql: {apiVersion: v1, kind: Service, replicas: 0, running: {home: 0, abroad: 0}}
    expect:
      app/db:  {clusters: [abroad, home]}
      app/sql: {clusters: [abroad, home]}

  - name: a drain leaves the ConfigMap, too, that its pods name
    rebalance: drain=home
    objects:
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: {namespace: app, name: db}
        spec:
          volumeClaimTemplates: [{metadata: {name: rows}}]
          template: {spec: {containers: [{name: main, envFrom: [{configMapRef: {name: tuning}}]}]}}
    workloads:
      app/db:     {kind: StatefulSet, running: {home: 1, abroad: 1}}
      app/tuning: {apiVersion: v1, kind: ConfigMap, replicas: 0, running: {home: 0, abroad: 0}}
      app/unused: {apiVersion: v1, kind: ConfigMap, replicas: 0, running: {home: 0, abroad: 0}}
    expect:
      app/tuning: {clusters: [abroad, home]}
      app/unused: {clusters: [abroad]}
