# A shadow, for the cluster that hosts Karmada. See docs/live.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: karmada-system
resources:
  - deployment.yaml
  - disruption-budget.yaml
configMapGenerator:
  # Add your rules under `files`. The name stays the same, so an edit is reloaded with no restart.
  - name: berth-rules
    options: {disableNameSuffixHash: true}
