package dev.berth.engine.waves;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One binding's change in one wave.
 *
 * @param from its clusters before the wave; empty if it runs nowhere
 * @param to its clusters after the wave; empty if it is preempted
 * @param dip whether it stops before it starts again, and so runs short for a while
 * @param reason why it changes, in a few words
 * @param restarts whether it loses the progress that it has made
 * @param state what its new copy is given of the old one's status, by label name
 */
public record Move(
    WorkloadId workload,
    List<Share> from,
    List<Share> to,
    boolean dip,
    String reason,
    boolean restarts,
    Map<String, String> state) {
  /** The reason of a binding that ran nowhere before. */
  public static final String PENDING = "pending";

  public Move {
    from = List.copyOf(from);
    to = List.copyOf(to);
    state = Collections.unmodifiableMap(new TreeMap<>(state));
  }

  public Move(WorkloadId workload, List<Share> from, List<Share> to, boolean dip, String reason) {
    this(workload, from, to, dip, reason, false, Map.of());
  }

  /** Whether it changes a running binding, which is what a budget counts. */
  public boolean disturbs() {
    return !from.isEmpty();
  }

  /** What runs in the middle of it: both layouts or, if it dips, what they have in common. */
  public List<Share> midway() {
    Map<String, Integer> before = new TreeMap<>();
    from.forEach(share -> before.put(share.cluster(), share.replicas()));
    Map<String, Integer> running = dip ? new TreeMap<>() : before;
    for (Share share : to) {
      if (!dip) {
        running.merge(share.cluster(), share.replicas(), Math::max);
      } else if (before.containsKey(share.cluster())) {
        running.put(share.cluster(), Math.min(share.replicas(), before.get(share.cluster())));
      }
    }
    return running.entrySet().stream()
        .map(entry -> new Share(entry.getKey(), entry.getValue()))
        .toList();
  }
}
