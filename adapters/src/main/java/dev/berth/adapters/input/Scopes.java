package dev.berth.adapters.input;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which kinds have no namespace. Offline there is no API server to ask. */
final class Scopes {
  private static final Set<String> CLUSTER_WIDE =
      Set.of(
          "/Namespace",
          "/Node",
          "/PersistentVolume",
          "admissionregistration.k8s.io/MutatingAdmissionPolicy",
          "admissionregistration.k8s.io/MutatingAdmissionPolicyBinding",
          "admissionregistration.k8s.io/MutatingWebhookConfiguration",
          "admissionregistration.k8s.io/ValidatingAdmissionPolicy",
          "admissionregistration.k8s.io/ValidatingAdmissionPolicyBinding",
          "admissionregistration.k8s.io/ValidatingWebhookConfiguration",
          "apiextensions.k8s.io/CustomResourceDefinition",
          "apiregistration.k8s.io/APIService",
          "apps.karmada.io/WorkloadRebalancer",
          "certificates.k8s.io/CertificateSigningRequest",
          "cluster.karmada.io/Cluster",
          "flowcontrol.apiserver.k8s.io/FlowSchema",
          "flowcontrol.apiserver.k8s.io/PriorityLevelConfiguration",
          "gateway.networking.k8s.io/GatewayClass",
          "networking.k8s.io/IngressClass",
          "node.k8s.io/RuntimeClass",
          "policy.karmada.io/ClusterOverridePolicy",
          "policy.karmada.io/ClusterPropagationPolicy",
          "policy.karmada.io/ClusterTaintPolicy",
          "rbac.authorization.k8s.io/ClusterRole",
          "rbac.authorization.k8s.io/ClusterRoleBinding",
          "resource.k8s.io/DeviceClass",
          "scheduling.k8s.io/PriorityClass",
          "storage.k8s.io/CSIDriver",
          "storage.k8s.io/StorageClass",
          "storage.k8s.io/VolumeAttributesClass",
          "work.karmada.io/ClusterResourceBinding");

  private final Map<String, Boolean> declared = new HashMap<>();

  /** Learns from the input's CustomResourceDefinitions and ClusterResourceBindings. */
  Scopes(List<KubeObject> objects) {
    for (KubeObject object : objects) {
      if (object.type().equals(Kinds.DEFINITION)) {
        String key = object.at("spec.group").text() + "/" + object.at("spec.names.kind").text();
        declared.put(key, object.at("spec.scope").text().equals("Cluster"));
      } else if (object.type().equals(Kinds.CLUSTER_BINDING)
          && object.at("spec.resource.namespace").text().isEmpty()) {
        declared.putIfAbsent(object.resource().groupKind(), true);
      }
    }
  }

  /** The object in the namespace that kubectl would put it in. */
  KubeObject settle(KubeObject object) {
    String key = object.key().groupKind();
    if (CLUSTER_WIDE.contains(key) || (declared.getOrDefault(key, false) && !builtIn(object))) {
      return object.as("", object.name());
    }
    if (!object.namespace().isEmpty()) {
      return object;
    }
    boolean byConvention =
        key.equals("apps.kruise.io/SidecarSet") || object.kind().matches("Cluster[A-Z].*");
    return byConvention && !declared.containsKey(key)
        ? object
        : object.as("default", object.name());
  }

  private static boolean builtIn(KubeObject object) {
    return !object.key().group().contains(".");
  }
}
