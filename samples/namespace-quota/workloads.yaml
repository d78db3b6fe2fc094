apiVersion: batch/v1
kind: Job
metadata:
  name: align
  namespace: research
  creationTimestamp: "2026-03-01T09:00:00Z"
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: align
          image: example.com/align:1
          resources:
            requests: {cpu: "5", memory: 8Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: call
  namespace: research
  creationTimestamp: "2026-03-01T09:05:00Z"
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: call
          image: example.com/call:1
          resources:
            requests: {cpu: "5", memory: 8Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: annotate
  namespace: research
  creationTimestamp: "2026-03-01T09:10:00Z"
spec:
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: annotate
          image: example.com/annotate:1
          resources:
            requests: {cpu: "5", memory: 8Gi}
