package dev.berth.adapters.input;

import dev.berth.engine.model.LabelSelector;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.Field;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An admitted PropagationPolicy or ClusterPropagationPolicy.
 *
 * @param spec with its defaults
 */
record Policy(KubeObject object, Field spec, int priority, List<Selector> selectors) {
  /**
   * An entry of {@code resourceSelectors}.
   *
   * @param labels null where it has none, or has a name, which overrides them
   */
  record Selector(
      ResourceType type, String namespace, String name, @Nullable LabelSelector labels) {
    /** One that names no namespace is for {@code home}, or for all if that is empty. */
    static Selector read(Field entry, String home) {
      String name = entry.key("name").text();
      Field labels = entry.key("labelSelector");
      LabelSelector selector = name.isEmpty() && labels.present() ? Selectors.labels(labels) : null;
      return new Selector(Kinds.of(entry), entry.key("namespace").text(home), name, selector);
    }

    /** The more specific selector has the higher rank. */
    int rank() {
      return !name.isEmpty() ? 3 : labels != null ? 2 : 1;
    }

    boolean covers(ResourceType objectType, String objectNamespace, String objectName) {
      return type.equals(objectType)
          && (namespace.isEmpty() || namespace.equals(objectNamespace))
          && (name.isEmpty() || name.equals(objectName));
    }

    boolean matches(KubeObject template, Map<String, String> templateLabels) {
      return covers(template.type(), template.namespace(), template.name())
          && (labels == null || labels.matches(templateLabels));
    }
  }

  boolean namespaced() {
    return !object.namespace().isEmpty();
  }

  boolean lazy() {
    return spec.key("activationPreference").present();
  }

  /** Whether it may take a template from the policy that has claimed it. */
  boolean preempts(Policy owner) {
    return spec.key("preemption").text().equals("Always")
        && (namespaced() == owner.namespaced() ? priority > owner.priority : namespaced());
  }
}
