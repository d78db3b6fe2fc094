package dev.berth.adapters.live;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.kube.Election;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How to take part in a control plane.
 *
 * @param write false for a shadow, which looks at every scheduler's bindings
 * @param schedulerNames several, because Karmada does not let a policy change its scheduler
 * @param election null to write without a Lease
 * @param ignoredTemplates the kinds whose templates are not read
 */
public record LiveOptions(
    boolean write,
    List<String> schedulerNames,
    Election.@Nullable Terms election,
    double qps,
    int burst,
    Set<String> ignoredTemplates) {
  public static final String KARMADA = BindingFields.DEFAULT_SCHEDULER;

  /** The name that it goes by, as in its Events. */
  public String schedulerName() {
    return schedulerNames.get(0);
  }
}
