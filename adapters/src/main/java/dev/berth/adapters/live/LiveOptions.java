package dev.berth.adapters.live;

import dev.berth.adapters.kube.Election;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How to take part in a control plane.
 *
 * @param write false for a shadow, which looks at every scheduler's bindings
 * @param election null to write without a Lease
 * @param ignoredTemplates the kinds whose labels and annotations are not read
 */
public record LiveOptions(
    boolean write,
    String schedulerName,
    Election.@Nullable Terms election,
    double qps,
    int burst,
    Set<String> ignoredTemplates) {
  public static final String KARMADA = "default-scheduler";
}
