package dev.berth.engine.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A binding's {@code spec.failover}.
 *
 * @param application null if an unhealthy application is not failed over
 * @param cluster how it leaves a cluster that has failed
 * @param propagateDeps whether its dependencies go where it goes
 */
public record FailoverPolicy(
    @Nullable Handling application, Handling cluster, boolean propagateDeps) {
  public static final FailoverPolicy NONE =
      new FailoverPolicy(null, new Handling(PurgeMode.GRACEFULLY, 0, 0, List.of()), false);

  /** One of the two blocks, with 0 for a time that it does not have. */
  public record Handling(
      PurgeMode purgeMode, int tolerationSeconds, int gracePeriodSeconds, List<StateRule> state) {
    public Handling {
      state = List.copyOf(state);
    }
  }

  /** A value of the old copy's status that the new copy gets as a label. */
  public record StateRule(String aliasLabelName, String jsonPath) {}
}
