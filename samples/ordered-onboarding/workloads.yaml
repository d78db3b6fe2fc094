apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata:
  name: on-every-cluster
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment}
  propagateDeps: true
  placement: {}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cni
  namespace: network
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: main
          image: example.com/cni:1
          resources: {requests: {cpu: 500m, memory: 512Mi}}
          envFrom: [{configMapRef: {name: cni-settings}}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: cni-settings
  namespace: network
data: {mtu: "1450"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: metrics
  namespace: monitoring
  annotations: {berth.dev/after: network/cni}
spec:
  replicas: 1
  template:
    spec:
      containers:
        - name: main
          image: example.com/metrics:1
          resources: {requests: {cpu: "2", memory: 8Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: logs
  namespace: monitoring
  annotations: {berth.dev/after: network/cni}
spec:
  replicas: 1
  template:
    spec:
      containers:
        - name: main
          image: example.com/logs:1
          resources: {requests: {cpu: "1", memory: 2Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  namespace: shop
spec:
  replicas: 3
  template:
    spec:
      containers:
        - name: main
          image: example.com/gateway:1
          resources: {requests: {cpu: "1", memory: 1Gi}}
