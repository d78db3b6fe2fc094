apiVersion: apps/v1
kind: Deployment
metadata:
  name: berth
  labels: {app.kubernetes.io/name: berth}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: berth}
  template:
    metadata:
      labels: {app.kubernetes.io/name: berth}
    spec:
      # Berth talks to Karmada's API server, and needs nothing of this cluster's.
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: berth}
      containers:
        - name: berth
          image: berth:0.1.0
          args:
            - serve
            - --kubeconfig=/etc/berth/karmada/kubeconfig
            - --rules=/etc/berth/rules
            - --port=8081
            - --health-probe-bind-address=:10351
            - --metrics-bind-address=:8080
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 10351}
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 15
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: kubeconfig, mountPath: /etc/berth/karmada, readOnly: true}
            - {name: rules, mountPath: /etc/berth/rules, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: kubeconfig
          secret: {secretName: berth-kubeconfig, defaultMode: 288}
        - name: rules
          configMap: {name: berth-rules}
        - name: tmp
          emptyDir: {}
