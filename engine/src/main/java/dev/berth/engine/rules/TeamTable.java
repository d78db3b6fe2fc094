package dev.berth.engine.rules;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.SharedPool;
import dev.berth.engine.model.Team;
import dev.berth.engine.model.TeamTerms;
import dev.berth.engine.model.TeamUse;
import dev.berth.engine.model.TimeText;
import dev.berth.engine.model.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.drools.drl.ast.descr.RuleDescr;
import org.jspecify.annotations.Nullable;

/** Makes the {@link Team} facts, with the terms that {@code teams.data.yaml} gives. */
public final class TeamTable {
  public static final String NAME = "teams";
  public static final List<String> FIELDS =
      List.of("guarantee", "weight", "minRunTime", "halfLife");

  private static final double LEAST_WEIGHT = 0.001;
  private static final double MOST_WEIGHT = 1000;

  private TeamTable() {}

  static SortedMap<String, TeamTerms> read(List<Data> data) {
    SortedMap<String, TeamTerms> terms = new TreeMap<>();
    List<RuleProblem> problems = new ArrayList<>();
    for (Data entry : data) {
      try {
        if (entry.table().equals(NAME)) {
          terms.put(entry.key(), terms(entry));
        }
      } catch (IllegalArgumentException wrong) {
        problems.add(RuleProblem.general(String.valueOf(wrong.getMessage())));
      }
    }
    RuleException.throwIfAny(problems);
    return Collections.unmodifiableSortedMap(terms);
  }

  private static TeamTerms terms(Data entry) {
    double weight = entry.has("weight") ? entry.number("weight") : 1;
    if (weight < LEAST_WEIGHT || weight > MOST_WEIGHT) {
      throw entry.wrong("weight", "must be from 0.001 to 1000, not " + entry.text("weight"));
    }
    return new TeamTerms(
        entry.has("guarantee") ? entry.resources("guarantee") : Resources.NONE,
        weight,
        duration(entry, "minRunTime") == null ? null : entry.text("minRunTime"),
        duration(entry, "halfLife"));
  }

  private static @Nullable Duration duration(Data entry, String field) {
    String text = entry.has(field) ? entry.text(field) : null;
    try {
      return text == null ? null : TimeText.duration(text);
    } catch (IllegalArgumentException noDuration) {
      throw entry.wrong(field, String.valueOf(noDuration.getMessage()));
    }
  }

  /**
   * What {@code @halfLife} gives. With none, the past does not count.
   *
   * @throws IllegalArgumentException with what is wrong with it
   */
  static Duration declaredHalfLife(RuleDescr rule) {
    String given = RuleModes.value(rule, "halfLife", "@halfLife(\"1h\")");
    return given == null ? Duration.ZERO : TimeText.duration(given);
  }

  /** Where nobody keeps totals, the fleet is the whole. */
  private static TeamUse withCounts(TeamUse totals, List<Workload> listed) {
    return !totals.equals(TeamUse.NONE)
        ? totals
        : TeamUse.counting(
            (int) listed.stream().filter(TeamUse::runs).count(),
            (int) listed.stream().filter(TeamUse::waits).count());
  }

  /** One for each team that has a workload in the fleet. */
  static List<Team> facts(
      Fleet fleet, Map<String, TeamTerms> terms, Function<String, TeamUse> unlisted) {
    SharedPool pool = new SharedPool(fleet.clusters(), terms.values());
    List<Team> teams = new ArrayList<>();
    fleet.workloads().stream()
        .filter(Workload::hasPlacement)
        .collect(Collectors.groupingBy(Workload::team, TreeMap::new, Collectors.toList()))
        .forEach(
            (name, own) -> {
              TeamUse totals = withCounts(unlisted.apply(name), own);
              teams.add(
                  new Team(name, terms.getOrDefault(name, TeamTerms.NONE), pool, totals, own));
            });
    return teams;
  }
}
