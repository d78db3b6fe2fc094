apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: one-cluster-each
  namespace: shop
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Aggregated
    spreadConstraints:
      - {spreadByField: cluster, minGroups: 1, maxGroups: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
  namespace: shop
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: main
          image: example.com/cart:1
          resources: {requests: {cpu: "4", memory: 8Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: main
          image: example.com/checkout:1
          resources: {requests: {cpu: "4", memory: 8Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
  namespace: shop
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: main
          image: example.com/search:1
          resources: {requests: {cpu: "4", memory: 8Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: stock
  namespace: shop
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: main
          image: example.com/stock:1
          resources: {requests: {cpu: "4", memory: 8Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: suggest
  namespace: shop
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: main
          image: example.com/suggest:1
          resources: {requests: {cpu: "4", memory: 8Gi}}
