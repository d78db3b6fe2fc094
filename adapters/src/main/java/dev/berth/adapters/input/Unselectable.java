package dev.berth.adapters.input;

import java.util.regex.Pattern;

/** The objects that Karmada lets no policy select. */
final class Unselectable {
  private static final Pattern GROUPS =
      Pattern.compile(
          "(cluster|policy|work|config|networking|autoscaling|remedy|apps)\\.karmada\\.io|(events|coordination)\\.k8s\\.io");
  private static final Pattern NAMESPACES =
      Pattern.compile("karmada-system|karmada-cluster|karmada-es-.*|kube-.*");
  private static final String CLAIMED_BY = "resourcetemplate.karmada.io/claimed-by";

  private Unselectable() {}

  static boolean kind(ObjectKey key) {
    return GROUPS.matcher(key.group()).matches() || key.groupKind().equals("/Event");
  }

  /** Why no policy can select an object of a selectable type; empty if one can. */
  static String reason(KubeObject object) {
    if (NAMESPACES.matcher(object.namespace()).matches()) {
      return "Karmada propagates nothing from its namespace";
    }
    if (object.at("metadata.deletionTimestamp").present()) {
      return "it is being deleted";
    }
    return object.at("metadata.labels").key(CLAIMED_BY).text().isEmpty()
        ? ""
        : "it has the label " + CLAIMED_BY;
  }
}
