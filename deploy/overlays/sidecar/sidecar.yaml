apiVersion: apps/v1
kind: Deployment
metadata: {name: berth}
spec:
  template:
    spec:
      containers:
        # Named so that Berth stays the first container, which other overlays count on.
        - name: berth
        - name: differences
          image: busybox:1.37
          command:
            - sh
            - -c
            - |
              trap exit TERM
              while true; do
                sleep 300 & wait
                wget -q -O - http://127.0.0.1:8081/v1/differences && echo
              done
          resources:
            requests: {cpu: 10m, memory: 16Mi}
            limits: {memory: 32Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
