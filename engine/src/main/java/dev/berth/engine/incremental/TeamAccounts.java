package dev.berth.engine.incremental;

import dev.berth.engine.model.TeamUse;
import dev.berth.engine.model.Workload;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Each team's totals, kept up as workloads come and go. Any thread may read them. */
public final class TeamAccounts {
  private static final int FIRST_SWEEP = 1024;

  private final Map<String, Sum> sums = new HashMap<>();
  private final Map<String, TeamUse> totals = new ConcurrentHashMap<>();
  private int sweepAt = FIRST_SWEEP;

  TeamAccounts() {}

  /** Counts a workload in, or with a sign of -1 out. */
  void count(Workload workload, int sign, Instant now) {
    boolean runs = TeamUse.runs(workload);
    boolean waits = TeamUse.waits(workload);
    if (!workload.hasPlacement() || !(workload.running() || waits)) {
      return;
    }
    TeamUse was = totals.getOrDefault(workload.team(), TeamUse.NONE).at(now);
    Sum sum = sums.computeIfAbsent(workload.team(), first -> new Sum());
    sum.add(TeamUse.heldBy(workload), sign);
    totals.put(
        workload.team(),
        new TeamUse(
            waits ? was.used() : sum.positive(),
            was.running() + (runs ? sign : 0),
            was.waiting() + (waits ? sign : 0),
            was.recent(),
            now));
    if (totals.size() > sweepAt) {
      totals.values().removeIf(each -> forgotten(each.at(now)));
      sums.keySet().retainAll(totals.keySet());
      sweepAt = Math.max(FIRST_SWEEP, 2 * totals.size());
    }
  }

  private static boolean forgotten(TeamUse use) {
    return use.running() == 0
        && use.waiting() == 0
        && use.used().isEmpty()
        && use.recent().isEmpty();
  }

  /** The totals of each team, less these workloads as they were counted. */
  Function<String, TeamUse> without(List<Workload> counted, Instant now) {
    Map<String, Sum> listed = new HashMap<>();
    counted.stream()
        .filter(each -> each.hasPlacement() && each.running())
        .forEach(
            each ->
                listed
                    .computeIfAbsent(each.team(), first -> new Sum())
                    .add(TeamUse.heldBy(each), 1));
    return team -> {
      TeamUse all = totals.getOrDefault(team, TeamUse.NONE).at(now);
      Sum part = listed.get(team);
      return part == null ? all : all.less(part.positive());
    };
  }

  /** The teams that have work, or have had some recently. */
  public SortedMap<String, TeamUse> at(Instant now) {
    SortedMap<String, TeamUse> all = new TreeMap<>();
    totals.forEach((team, use) -> all.put(team, use.at(now)));
    all.values().removeIf(TeamAccounts::forgotten);
    return all;
  }
}
