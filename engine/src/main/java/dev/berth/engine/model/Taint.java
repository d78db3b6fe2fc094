package dev.berth.engine.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cluster's or a node's taint. An absent value is empty. */
public record Taint(String key, String value, String effect, @Nullable Instant timeAdded) {
  public Taint(String key, String value, String effect) {
    this(key, value, effect, null);
  }

  /** Whether it keeps out whatever does not tolerate it. */
  public boolean bars(List<Toleration> tolerations) {
    if (!effect.equals("NoSchedule") && !effect.equals("NoExecute")) {
      return false;
    }
    for (Toleration toleration : tolerations) {
      if (toleration.covers(this)) {
        return false;
      }
    }
    return true;
  }

  boolean marksOutage() {
    return key.equals("cluster.karmada.io/not-ready")
        || key.equals("cluster.karmada.io/unreachable");
  }

  /** The first of the tolerations that covers it; null if none does. */
  public @Nullable Toleration firstCovering(List<Toleration> tolerations) {
    return tolerations.stream().filter(each -> each.covers(this)).findFirst().orElse(null);
  }

  @Override
  public String toString() {
    return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
  }
}
