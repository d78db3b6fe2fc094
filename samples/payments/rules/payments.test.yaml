clusters:
  frankfurt: {region: eu-central, labels: {compliance: pci}, capacity: {cpu: 100}}
  dublin:    {region: eu-west, labels: {compliance: pci}, capacity: {cpu: 10}}
  virginia:  {region: us-east, capacity: {cpu: 500}}

cases:
  - name: payments runs in two PCI regions, with at most 60% in one
    workloads:
      pay/checkout: {labels: {team: payments}, replicas: 10, requests: {cpu: 1}, strategy: dynamic}
    expect:
      pay/checkout:
        spread: {by: region, atLeast: 2, maxPercent: 60}
        denied: {virginia: payments-only-in-pci}

  - name: it waits when the second region lacks the room
    workloads:
      pay/checkout: {labels: {team: payments}, replicas: 50, requests: {cpu: 1}, strategy: dynamic}
    expect:
      pay/checkout: Pending

  - name: other teams are left alone
    workloads:
      shop/web: {replicas: 10, requests: {cpu: 1}, strategy: aggregated}
    expect:
      shop/web: {clusters: {virginia: 10}}
