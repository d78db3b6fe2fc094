package dev.berth.engine.incremental;

import dev.berth.engine.model.Resources;
import dev.berth.engine.model.TeamUse;
import dev.berth.engine.model.Workload;
import dev.berth.engine.rules.RuleBook;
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

  private RuleBook rules;

  TeamAccounts(RuleBook rules) {
    this.rules = rules;
  }

  /** From now on, past use fades as these rules say. */
  void use(RuleBook others) {
    rules = others;
    totals.replaceAll((team, use) -> use.at(rules.now()).withHalfLife(rules.halfLife(team)));
  }

  /** Counts as recent use what a team held before its totals were kept. */
  public void remember(String team, Resources held, Instant from, Instant until) {
    totals.put(team, current(team).having(held, from, until));
  }

  private TeamUse current(String team) {
    TeamUse known = totals.get(team);
    return (known == null ? TeamUse.NONE.withHalfLife(rules.halfLife(team)) : known)
        .at(rules.now());
  }

  /** Counts a workload in, or with a sign of -1 out. */
  void count(Workload workload, int sign) {
    boolean runs = TeamUse.runs(workload);
    boolean waits = TeamUse.waits(workload);
    if (!workload.hasPlacement() || !(workload.running() || waits)) {
      return;
    }
    TeamUse was = current(workload.team());
    Sum sum = sums.computeIfAbsent(workload.team(), first -> new Sum());
    sum.add(TeamUse.heldBy(workload), sign);
    totals.put(
        workload.team(),
        new TeamUse(
            waits ? was.used() : sum.positive(),
            was.running() + (runs ? sign : 0),
            was.waiting() + (waits ? sign : 0),
            was.recent(),
            was.halfLife(),
            was.time()));
    if (totals.size() > sweepAt) {
      totals.values().removeIf(each -> forgotten(each.at(was.time())));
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
                    .add(TeamUse.unitOf(each), TeamUse.unitsHeld(each)));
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
