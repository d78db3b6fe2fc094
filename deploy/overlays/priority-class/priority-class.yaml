apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: berth}
value: 1000000
description: The scheduler of a Karmada control plane.
