library: team-caps
data:
  team-caps:
    search:   {caps: {cpu: 10}}
    ml-in-eu: {team: ml, region: eu, caps: {nvidia.com/gpu: 2}}
clusters:
  paris: {region: eu, capacity: {cpu: 100, nvidia.com/gpu: 16}}
  ohio:  {region: us, capacity: {cpu: 100, nvidia.com/gpu: 4}}

cases:
  - name: a team's cap spans its namespaces, and binds no other team
    workloads:
      index/old: {labels: {berth.dev/team: search}, replicas: 8, requests: {cpu: 1}, strategy: dynamic, running: {paris: 8}}
      query/new: {labels: {berth.dev/team: search}, replicas: 3, requests: {cpu: 1}, strategy: dynamic}
      query/ads: {labels: {berth.dev/team: ads}, replicas: 30, requests: {cpu: 1}, strategy: dynamic}
    expect:
      query/new: {status: Pending, blockedBy: team-cap}
      query/ads: Placed

  - name: a cap on one region sends the rest elsewhere
    workloads:
      ml/train: {labels: {berth.dev/team: ml}, replicas: 6, requests: {nvidia.com/gpu: 1}, strategy: dynamic}
    expect:
      ml/train: {clusters: {paris: 2, ohio: 4}}

  - name: work that runs over a cap is in breach
    workloads:
      ml/train: {labels: {berth.dev/team: ml}, replicas: 5, requests: {nvidia.com/gpu: 1}, strategy: dynamic, running: {paris: 5}}
    expect:
      ml/train: {breaches: [team-cap]}

  - name: fix-drift moves what is over
    rebalance: fix-drift
    workloads:
      ml/train: {labels: {berth.dev/team: ml}, replicas: 5, requests: {nvidia.com/gpu: 1}, strategy: dynamic, running: {paris: 5}}
    expect:
      ml/train: {clusters: {paris: 2, ohio: 3}}
