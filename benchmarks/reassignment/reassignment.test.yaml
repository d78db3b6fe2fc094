data:
  resources: {example.com/disk: {transient: 1, weight: 10}, example.com/ram: {transient: 0, weight: 0}}
  balances: {even: {first: example.com/ram, second: example.com/disk, target: 1, weight: 1}}
  services:
    store: {spread: 2, dependsOn: []}
    shop:  {spread: 1, dependsOn: [store]}
  distances:
    hot:  {hot: 0, near: 1, far: 2}
    near: {hot: 1, near: 0, far: 2}
    far:  {hot: 2, near: 2, far: 0}

# Any use of hot's disk is above its safety capacity.
clusters:
  hot:
    labels: {neighbourhood: north, location: one}
    annotations: {safety.example.com/disk: "0"}
    capacity: {example.com/disk: 10, example.com/ram: 1}
  near:
    labels: {neighbourhood: north, location: two}
    annotations: {safety.example.com/disk: "10"}
    capacity: {example.com/disk: 10, example.com/ram: 1}
  far:
    labels: {neighbourhood: south, location: three}
    annotations: {safety.example.com/disk: "10"}
    capacity: {example.com/disk: 10, example.com/ram: 1}

cases:
  - name: a process leaves an overloaded machine for the nearest
    rebalance: [cost]
    workloads:
      g/p: {strategy: aggregated, requests: {example.com/disk: 4}, running: {hot: 1}, annotations: {move-cost: "5"}}
    expect:
      g/p: {clusters: [near], dips: true}
  - name: it stays if the move costs more than it saves
    rebalance: [cost]
    workloads:
      g/p: {strategy: aggregated, requests: {example.com/disk: 4}, running: {hot: 1}, annotations: {move-cost: "40"}}
    expect:
      g/p: {clusters: [hot]}
  - name: it does not join another process of its service
    rebalance: [cost]
    workloads:
      g/p: {strategy: aggregated, requests: {example.com/disk: 4}, running: {hot: 1}, labels: {service: batch}}
      g/q: {strategy: aggregated, requests: {example.com/disk: 1}, running: {near: 1}, labels: {service: batch}, annotations: {move-cost: "99"}}
    expect:
      g/p: {clusters: [far]}
  - name: a process stays in the neighbourhood of the service that it calls
    rebalance: [cost]
    workloads:
      g/p: {strategy: aggregated, requests: {example.com/disk: 4}, running: {hot: 1}, labels: {service: shop}}
      g/q: {strategy: aggregated, requests: {example.com/disk: 8}, running: {near: 1}, labels: {service: store}, annotations: {move-cost: "99"}}
    expect:
      g/p: {clusters: [hot]}
  - name: disk that another process leaves is not free
    rebalance: [cost]
    workloads:
      g/p: {strategy: aggregated, requests: {example.com/disk: 7}, running: {hot: 1}}
      g/q: {strategy: aggregated, requests: {example.com/disk: 4}, running: {near: 1}}
      g/r: {strategy: aggregated, requests: {example.com/disk: 4}, running: {far: 1}}
    expect:
      g/p: {clusters: [hot]}
  - name: a service in too few locations is in breach
    workloads:
      g/p: {strategy: aggregated, running: {near: 1}, labels: {service: store}}
      g/q: {strategy: aggregated, running: {near: 1}, labels: {service: store}}
    expect:
      g/p: {breaches: [service-members, service-spread]}
