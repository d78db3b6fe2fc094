apiVersion: v1
kind: ServiceAccount
metadata: {name: berth, namespace: karmada-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth}
rules:
  - apiGroups: [cluster.karmada.io]
    resources: [clusters]
    verbs: [list, watch]
  - apiGroups: [work.karmada.io]
    resources: [resourcebindings, clusterresourcebindings]
    verbs: [get, list, watch, patch]
  - apiGroups: [work.karmada.io]
    resources: [resourcebindings/status, clusterresourcebindings/status]
    verbs: [patch]
  - apiGroups: [policy.karmada.io]
    resources: [federatedresourcequotas, propagationpolicies, clusterpropagationpolicies]
    verbs: [list, watch]
  - apiGroups: [policy.karmada.io]
    resources: [overridepolicies, clusteroverridepolicies, clustertaintpolicies]
    verbs: [list, watch]
  - apiGroups: [apps.karmada.io]
    resources: [workloadrebalancers]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [limitranges]
    verbs: [list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, watch]
  - apiGroups: [autoscaling, autoscaling.karmada.io, keda.sh]
    resources: [horizontalpodautoscalers, federatedhpas, cronfederatedhpas, scaledobjects]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
# Rules see the labels, pods and volume claims of what is placed. Add the API groups of your own kinds.
# Secrets are left out on purpose.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-templates}
rules:
  - apiGroups: [""]
    resources:
      - configmaps
      - limitranges
      - namespaces
      - persistentvolumeclaims
      - persistentvolumes
      - pods
      - replicationcontrollers
      - resourcequotas
      - serviceaccounts
      - services
    verbs: [get, list, watch]
  - apiGroups:
      - admissionregistration.k8s.io
      - apiextensions.k8s.io
      - apps
      - autoscaling
      - batch
      - discovery.k8s.io
      - gateway.networking.k8s.io
      - networking.k8s.io
      - node.k8s.io
      - policy
      - rbac.authorization.k8s.io
      - scheduling.k8s.io
      - storage.k8s.io
      # Those that the built-in workload rules know.
      - apps.kruise.io
      - argoproj.io
      - batch.volcano.sh
      - flink.apache.org
      - helm.toolkit.fluxcd.io
      - jobset.x-k8s.io
      - keda.sh
      - kubeflow.org
      - kustomize.toolkit.fluxcd.io
      - leaderworkerset.x-k8s.io
      - monitoring.coreos.com
      - multicluster.x-k8s.io
      - ray.io
      - serving.knative.dev
      - serving.kserve.io
      - source.toolkit.fluxcd.io
      - sparkoperator.k8s.io
      - trainer.kubeflow.org
    resources: ["*"]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: berth, namespace: karmada-system}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [berth, karmada-scheduler]
    verbs: [get, update]
  # RBAC cannot limit a create to a name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: berth}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: berth}
subjects:
  - {kind: ServiceAccount, name: berth, namespace: karmada-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: berth-templates}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: berth-templates}
subjects:
  - {kind: ServiceAccount, name: berth, namespace: karmada-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: berth, namespace: karmada-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: berth}
subjects:
  - {kind: ServiceAccount, name: berth, namespace: karmada-system}
