package dev.berth.engine.karmada;

import dev.berth.engine.problem.Layout;
import org.jspecify.annotations.Nullable;

/**
 * Karmada's outcome for a binding.
 *
 * @param layout null on a failure
 * @param failure why there is no layout, or empty
 * @param noClusterFits whether no cluster passed the filters, on which Karmada clears the binding
 */
public record Answer(@Nullable Layout layout, String failure, boolean noClusterFits) {
  static Answer of(Layout layout) {
    return new Answer(layout, "", false);
  }

  static Answer failed(String failure) {
    return new Answer(null, failure, false);
  }
}
