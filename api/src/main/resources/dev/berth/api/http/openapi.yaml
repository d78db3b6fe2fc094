# All of the description but its paths, which are generated from the routes.
openapi: 3.1.0
info:
  title: Berth
  version: "1"
  description: Schedules workloads on a fleet of Kubernetes clusters. In a path, the namespace "-" means none.
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed only where the server was started with --tokens.}
  schemas:
    Object:
      type: object
      description: A Kubernetes object of any kind.
    JsonRpc:
      type: object
      description: A JSON-RPC 2.0 message of the Model Context Protocol. A notification gets 202 and no body.
    Objects:
      type: object
      description: A Kubernetes List or one object. In YAML, also several documents.
    Resources:
      type: object
      additionalProperties: {type: string}
    Texts:
      type: array
      items: {type: string}
    Shares:
      type: array
      items:
        type: object
        required: [name, replicas]
        properties: {name: {type: string}, replicas: {type: integer}}
    Placement:
      type: object
      required: [kind, namespace, name, status, clusters]
      properties:
        kind: {enum: [ResourceBinding, ClusterResourceBinding]}
        namespace: {type: string}
        name: {type: string}
        status: {enum: [Placed, Kept, Partial, Pending, Suspended]}
        clusters: {$ref: "#/components/schemas/Shares"}
        before: {$ref: "#/components/schemas/Shares"}
        priority: {type: integer}
        term: {type: string}
        reason: {type: string}
        rule: {type: string}
        cause: {type: string}
        difference: {type: string}
        skipped: {$ref: "#/components/schemas/Texts"}
        follows: {$ref: "#/components/schemas/Texts"}
        drift: {type: array, items: {type: object}}
    Placements:
      type: array
      items: {$ref: "#/components/schemas/Placement"}
    Plan:
      type: object
      description: What berth plan -o json writes or, with output=bindings, a List of bindings.
      properties:
        summary: {type: object}
        warnings: {$ref: "#/components/schemas/Texts"}
        placements: {$ref: "#/components/schemas/Placements"}
    Applied:
      type: object
      required: [objects, warnings, placements]
      properties:
        objects:
          type: array
          items:
            type: object
            required: [kind, namespace, name, result]
            properties:
              kind: {type: string}
              namespace: {type: string}
              name: {type: string}
              result: {enum: [created, updated, unchanged, deleted]}
        warnings: {$ref: "#/components/schemas/Texts"}
        placements: {$ref: "#/components/schemas/Placements"}
    ObjectPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Object"}}
        continue: {type: string}
    PlacementPage:
      type: object
      required: [items]
      properties:
        items: {$ref: "#/components/schemas/Placements"}
        continue: {type: string}
    DecisionPage:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            type: object
            required: [sequence, time, rules, placement]
            properties:
              sequence: {type: integer}
              time: {type: string, format: date-time}
              rules: {type: string}
              placement: {$ref: "#/components/schemas/Placement"}
        continue: {type: string}
    DifferencePage:
      type: object
      required: [items, total]
      properties:
        items:
          type: array
          items:
            type: object
            required: [kind, namespace, name, actual, berth, status, reason]
            properties:
              kind: {enum: [ResourceBinding, ClusterResourceBinding]}
              namespace: {type: string}
              name: {type: string}
              actual: {$ref: "#/components/schemas/Shares"}
              berth: {$ref: "#/components/schemas/Shares"}
              status: {enum: [Placed, Kept, Partial, Pending, Suspended]}
              reason: {type: string}
        total: {type: integer}
        continue: {type: string}
    Explanation:
      type: object
      description: What berth explain -o json writes.
      required: [placement, why, clusters]
      properties:
        placement: {$ref: "#/components/schemas/Placement"}
        why: {$ref: "#/components/schemas/Texts"}
        remedies: {$ref: "#/components/schemas/Texts"}
        clusters: {type: array, items: {type: object}}
    Status:
      type: object
      required: [mode, rules, bindings, waiting, backlog, clusters]
      properties:
        mode: {enum: [standalone, shadow, write]}
        leader: {type: boolean, description: "On a live control plane, whether this replica is the one that writes."}
        damaged:
          type: array
          description: The stored objects that cannot be read.
          items:
            type: object
            additionalProperties: {type: string}
            required: [kind, namespace, name, resourceVersion, reason]
        rules:
          type: object
          required: [hash, wholeFleet, problems]
          properties:
            hash: {type: string}
            wholeFleet: {$ref: "#/components/schemas/Texts"}
            problems: {$ref: "#/components/schemas/Texts"}
        bindings: {type: integer}
        waiting: {type: integer}
        backlog: {type: integer}
        setAsideFor: {type: string}
        clusters:
          type: array
          items:
            type: object
            required: [name, allocatable, used, reserved, setAside]
            properties:
              name: {type: string}
              allocatable: {$ref: "#/components/schemas/Resources"}
              used: {$ref: "#/components/schemas/Resources"}
              reserved: {$ref: "#/components/schemas/Resources"}
              setAside: {$ref: "#/components/schemas/Resources"}
    RebalanceOrder:
      type: object
      additionalProperties: false
      properties:
        goals: {$ref: "#/components/schemas/Texts"}
        maxMoves: {type: integer, minimum: 0}
        maxReplicasPerWorkload: {type: integer, minimum: 0}
        maxMovesPerCluster: {type: integer, minimum: 0}
        minGainPercent: {type: number, minimum: 0, maximum: 100}
        noDowntime: {type: boolean}
        cooldownSeconds: {type: integer, minimum: 0, default: 3600}
    DrillOrder:
      type: object
      additionalProperties: false
      properties:
        lose: {$ref: "#/components/schemas/Texts"}
        quotas: {type: boolean, default: true}
    Job:
      type: object
      required: [id, kind, created, state, progress]
      properties:
        id: {type: string}
        kind: {enum: [rebalance, drill]}
        created: {type: string, format: date-time}
        state: {enum: [queued, running, done, cancelled, failed]}
        progress:
          type: object
          description: Bindings placed for a rebalance, and losses tried for a drill.
          properties: {done: {type: integer}, total: {type: integer}}
        appliedWaves: {type: array, items: {type: integer}, description: The waves of a rebalance that have been committed.}
        error: {type: string}
        result: {type: object, description: What the command of that name writes with -o json.}
    JobPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Job"}}
    Rollout:
      type: object
      required: [id, kind, created, state, goals, waves, approved, done, reasons, cordoned]
      properties:
        id: {type: string}
        kind: {enum: [rebalance, undo]}
        created: {type: string, format: date-time}
        state: {enum: [awaiting-approval, running, waiting, paused, stale, cancelled, done]}
        goals: {type: array, items: {type: string}}
        waves: {type: integer}
        approved: {type: integer, description: How many waves may run.}
        done: {type: integer, description: How many waves have been committed.}
        reasons: {type: array, items: {type: string}, description: 'What the next wave waits for, or why it is stale or cancelled.'}
        cordoned: {type: array, items: {type: string}, description: 'The clusters that it cordoned or, for an undo, uncordons.'}
        replaces: {type: string, description: 'The rollout that it undoes, or whose remainder it is.'}
        result: {type: object, description: The plan as it was reviewed.}
    RolloutPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Rollout"}}
    Cordon:
      type: object
      properties: {name: {type: string}, cordoned: {type: boolean}}
    States:
      type: object
      description: How many workloads are placed, adrift, partial, pending and suspended.
      additionalProperties: {type: integer}
    Causes:
      type: array
      description: The 20 commonest causes for which workloads wait.
      items:
        type: object
        properties: {cause: {type: string}, rule: {type: string}, workloads: {type: integer}}
    Labels:
      type: object
      additionalProperties: {type: string}
    Fleet:
      type: object
      required: [states, causes, clusters, quotas]
      properties:
        states: {$ref: "#/components/schemas/States"}
        causes: {$ref: "#/components/schemas/Causes"}
        clusters:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              provider: {type: string}
              region: {type: string}
              zones: {$ref: "#/components/schemas/Texts"}
              labels: {$ref: "#/components/schemas/Labels"}
              ready: {type: boolean}
              cordoned: {type: boolean}
              terminating: {type: boolean}
              taints: {$ref: "#/components/schemas/Texts"}
              workloads: {type: integer}
              nodes: {type: integer}
              grades:
                type: array
                items:
                  type: object
                  properties: {grade: {type: integer}, nodes: {type: integer}, free: {$ref: "#/components/schemas/Resources"}}
              allocatable: {$ref: "#/components/schemas/Resources"}
              used: {$ref: "#/components/schemas/Resources"}
              reserved: {$ref: "#/components/schemas/Resources"}
              setAside: {$ref: "#/components/schemas/Resources"}
        quotas:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/QuotaUse"
              - properties:
                  namespace: {type: string}
                  clusters: {type: array, items: {$ref: "#/components/schemas/QuotaUse"}}
    QuotaUse:
      type: object
      properties:
        name: {type: string}
        limit: {$ref: "#/components/schemas/Resources"}
        used: {$ref: "#/components/schemas/Resources"}
    NodePage:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              labels: {$ref: "#/components/schemas/Labels"}
              taints: {$ref: "#/components/schemas/Texts"}
              free: {$ref: "#/components/schemas/Resources"}
        continue: {type: string}
    Workload:
      type: object
      required: [kind, name, state, suspended, replicas, requests, labels, placement]
      properties:
        kind: {type: string}
        name: {type: string}
        state: {enum: [placed, adrift, partial, pending, suspended]}
        suspended: {type: boolean, description: Whether its own spec.suspension.scheduling is set.}
        replicas: {type: integer}
        requests: {$ref: "#/components/schemas/Resources"}
        labels: {$ref: "#/components/schemas/Labels"}
        policy: {type: string}
        waitingSince: {type: string, format: date-time}
        placement: {$ref: "#/components/schemas/Placement"}
    WorkloadPage:
      type: object
      required: [total, states, causes, namespaces, kinds, items]
      properties:
        total: {type: integer}
        states: {$ref: "#/components/schemas/States"}
        causes: {$ref: "#/components/schemas/Causes"}
        namespaces: {$ref: "#/components/schemas/Texts"}
        kinds: {$ref: "#/components/schemas/Texts"}
        items: {type: array, items: {$ref: "#/components/schemas/Workload"}}
        continue: {type: string}
    WorkloadStatus:
      type: object
      description: What berth status -o json writes.
      required: [complete, summary, clusters]
      properties:
        complete: {type: boolean}
        summary: {type: object, additionalProperties: {type: integer}}
        clusters: {type: array, items: {type: object}}
    PolicyPage:
      type: object
      required: [total, items]
      properties:
        total: {type: integer}
        items:
          type: array
          items:
            type: object
            required: [kind, namespace, name, states, examples]
            properties:
              kind: {enum: [PropagationPolicy, ClusterPropagationPolicy]}
              namespace: {type: string}
              name: {type: string}
              states: {$ref: "#/components/schemas/States"}
              examples: {$ref: "#/components/schemas/Texts"}
              object: {$ref: "#/components/schemas/Object"}
        continue: {type: string}
    RuleList:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              file: {type: string}
              line: {type: integer, description: Where its source begins.}
              builtIn: {type: boolean}
              fired: {type: integer}
              source: {type: string}
    Access:
      type: object
      required: [access]
      properties:
        access: {enum: [read-only, read-write]}
    Health:
      type: object
      required: [status]
      properties:
        status: {enum: [UP, DOWN]}
        rules: {enum: [stale], description: Present while the last edit of the rules is refused.}
        store: {enum: [damaged], description: Present while a stored object cannot be read.}
    Problem:
      type: object
      required: [type, title, status]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        problems:
          type: array
          items:
            type: object
            properties: {file: {type: string}, object: {type: string}, field: {type: string}, message: {type: string}}
