apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: clicks-a
  namespace: streams
  labels: {pipeline: clicks}
  creationTimestamp: "2026-03-01T09:00:00Z"
spec:
  image: flink:1.20
  flinkVersion: v1_20
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
  jobManager:
    resource: {cpu: 0.5, memory: 2048m}
  taskManager:
    resource: {cpu: 2, memory: 8g}
  job:
    jarURI: local:///opt/flink/usrlib/clicks.jar
    parallelism: 8
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: clicks-b
  namespace: streams
  labels: {pipeline: clicks}
  creationTimestamp: "2026-03-01T09:01:00Z"
spec:
  image: flink:1.20
  flinkVersion: v1_20
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
  jobManager:
    resource: {cpu: 0.5, memory: 2048m}
  taskManager:
    resource: {cpu: 2, memory: 8g}
  job:
    jarURI: local:///opt/flink/usrlib/clicks.jar
    parallelism: 8
