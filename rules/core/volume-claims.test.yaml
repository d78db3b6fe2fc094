clusters:
  metz: {capacity: {cpu: 20}}
  gent: {capacity: {cpu: 80}}

cases:
  - name: a drain leaves whatever may have a volume, unless its owner says that it may move
    rebalance: drain=metz
    objects:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {namespace: app, name: uploads}
        spec: {template: {spec: {containers: [{name: main}], volumes: [{name: v, persistentVolumeClaim: {claimName: files}}]}}}
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: {namespace: app, name: cache}
        spec:
          template:
            spec:
              containers: [{name: main}]
              volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {}}}}]
      - apiVersion: work.karmada.io/v1alpha2
        kind: ResourceBinding
        metadata: {namespace: app, name: pages-persistentvolumeclaim}
        spec:
          resource: {apiVersion: v1, kind: PersistentVolumeClaim, namespace: app, name: pages}
          requiredBy: [{namespace: app, name: wiki}]
    workloads:
      app/uploads: {strategy: aggregated, running: {metz: 1}}
      app/wiki:    {strategy: aggregated, running: {metz: 1}}
      app/unknown: {kind: StatefulSet, strategy: aggregated, running: {metz: 1}}
      app/cache:   {kind: StatefulSet, strategy: aggregated, running: {metz: 1}}
      app/replica: {kind: StatefulSet, annotations: {berth.dev/movable: "true"}, strategy: aggregated, running: {metz: 1}}
    expect:
      app/uploads: {clusters: [metz]}
      app/wiki:    {clusters: [metz]}
      app/unknown: {clusters: [metz]}
      app/cache:   {clusters: [gent]}
      app/replica: {clusters: [gent]}

  - name: it leaves only where its owner's change requires it
    workloads:
      db/afresh:
        kind: StatefulSet
        replicas: 3
        requests: {cpu: 1}
        strategy: dynamic
        running: {metz: 3}
        spec: {rescheduleTriggeredAt: "2026-02-02T00:00:00Z"}
        status: {lastScheduledTime: "2026-02-01T00:00:00Z"}
      db/shrunk:  {kind: StatefulSet, replicas: 2, requests: {cpu: 1}, strategy: aggregated, running: {metz: 1, gent: 5}}
      db/stopped: {kind: StatefulSet, replicas: 0, requests: {cpu: 1}, strategy: aggregated, running: {metz: 2}}
      db/resumed: {kind: StatefulSet, replicas: 1, requests: {cpu: 1}, strategy: aggregated, running: {metz: 0}}
      db/sent:
        kind: StatefulSet
        strategy: aggregated
        placement: {clusterAffinity: {clusterNames: [gent]}}
        placementChanged: true
        running: {metz: 1}
    expect:
      db/afresh:  {clusters: {metz: 3}}
      db/shrunk:  {clusters: {metz: 1, gent: 1}}
      db/stopped: {clusters: {metz: 0}}
      db/resumed: {clusters: {metz: 1}}
      db/sent:    {clusters: {gent: 1}}

  - name: under even weights it wakes beside its volume, whichever cluster that is
    workloads:
      db/one: {kind: StatefulSet, requests: {cpu: 1}, strategy: weighted, running: {metz: 0}}
      db/two: {kind: StatefulSet, requests: {cpu: 1}, strategy: weighted, running: {gent: 0}}
    expect:
      db/one: {clusters: {metz: 1}}
      db/two: {clusters: {gent: 1}}

  - name: an operator's database that asks for storage stays in a drain
    rebalance: drain=metz
    objects:
      - {apiVersion: db.example.com/v1, kind: Database, metadata: {namespace: db, name: sql}, spec: {storage: {size: 5Gi}}}
    workloads:
      db/sql: {apiVersion: db.example.com/v1, kind: Database, strategy: aggregated, running: {metz: 1}}
    expect:
      db/sql: {clusters: [metz]}
