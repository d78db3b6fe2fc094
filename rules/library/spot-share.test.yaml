library: spot-share
data:
  spot-share:
    search: {percent: 30}
clusters:
  owned: {capacity: {cpu: 20}}
  spot:  {labels: {berth.dev/capacity: spot}, capacity: {cpu: 100}}

cases:
  - name: a team gets its share of spot and no more
    workloads:
      index/web: {labels: {berth.dev/team: search}, replicas: 10, requests: {cpu: 1}, strategy: dynamic}
    expect:
      index/web: {clusters: {owned: 7, spot: 3}}

  - name: what runs elsewhere makes room on spot, and other teams have no cap
    workloads:
      index/old: {labels: {berth.dev/team: search}, replicas: 20, requests: {cpu: 1}, strategy: dynamic, running: {owned: 20}}
      query/new: {labels: {berth.dev/team: search}, replicas: 8, requests: {cpu: 1}, strategy: dynamic}
      query/big: {labels: {berth.dev/team: search}, replicas: 9, requests: {cpu: 1}, strategy: dynamic}
      ads/batch: {labels: {berth.dev/team: ads}, replicas: 50, requests: {cpu: 1}, strategy: dynamic}
    expect:
      query/new: {clusters: {spot: 8}}
      query/big: {status: Pending, blockedBy: spot-share}
      ads/batch: {clusters: {spot: 50}}

  - name: fix-drift takes what is over the share off spot
    rebalance: fix-drift
    workloads:
      index/web: {labels: {berth.dev/team: search}, replicas: 10, requests: {cpu: 1}, strategy: dynamic, running: {spot: 10}}
    expect:
      index/web: {clusters: {owned: 7, spot: 3}}
