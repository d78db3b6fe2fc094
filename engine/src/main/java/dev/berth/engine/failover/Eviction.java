package dev.berth.engine.failover;

import dev.berth.engine.model.FailoverPolicy;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.waves.CarriedState;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One workload leaving one cluster.
 *
 * @param share what it runs there
 * @param rule the rule that evicts it; empty if none is behind it
 * @param due when it has to leave; null if nothing but its group or a drill says so
 * @param state what its new copy is to know, by label name
 */
public record Eviction(
    Workload workload,
    Share share,
    Cause cause,
    String rule,
    String reason,
    @Nullable Instant due,
    Map<String, String> state) {
  /** Why a workload leaves. */
  public enum Cause {
    /** The cluster is tainted or lost, or a rule says so. */
    CLUSTER,
    /** The application is unhealthy there. */
    APPLICATION,
    /** It goes along with its affinity group. */
    GROUP
  }

  public Eviction {
    state = Collections.unmodifiableMap(new TreeMap<>(state));
  }

  /** For the reason that a rule gave. */
  static Eviction of(
      Workload workload, Share share, Cause cause, Reason reason, @Nullable Instant due) {
    return new Eviction(workload, share, cause, reason.rule(), reason.text(), due, Map.of());
  }

  public String cluster() {
    return share.cluster();
  }

  /** The block of its failover policy that applies. */
  public FailoverPolicy.Handling handling() {
    FailoverPolicy.Handling application = workload.failover().application();
    return cause == Cause.APPLICATION && application != null
        ? application
        : workload.failover().cluster();
  }

  /** The same, with the state that its policy takes from the copy. */
  Eviction withState() throws CarriedState.UnreadableException {
    Map<String, String> read = CarriedState.read(workload, cluster(), handling().state());
    return new Eviction(workload, share, cause, rule, reason, due, read);
  }
}
