package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Topology;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Checks the spread of joined groups, and that each has those beside it that it requires. */
final class JoinedGroupCheck {
  private record Where(String group, Topology topology, boolean after) {}

  private final Rulings rulings;
  private final Map<String, Set<ProposalWithVerdicts>> groups = new HashMap<>();
  private final Map<Where, Set<String>> occupied = new HashMap<>();
  private final Map<String, List<Verdict.Beside>> requirements;

  JoinedGroupCheck(List<ProposalWithVerdicts> plan, Rulings rulings) {
    this.rulings = rulings;
    requirements =
        rulings.fleetWide(Verdict.Beside.class).stream()
            .collect(
                Collectors.groupingBy(Verdict.Beside::group, TreeMap::new, Collectors.toList()));
    for (ProposalWithVerdicts each : plan) {
      for (Verdict.Join join :
          each.active() ? each.all(Verdict.Join.class) : List.<Verdict.Join>of()) {
        groups.computeIfAbsent(join.group(), first -> new LinkedHashSet<>()).add(each);
      }
    }
  }

  /** Whether a cluster with room may be closed to it for want of another group. */
  boolean requiresOthers(ProposalWithVerdicts each) {
    return each.all(Verdict.Join.class).stream()
        .anyMatch(join -> requirements.containsKey(join.group()));
  }

  void check(Consumer<String> violation) {
    for (Verdict.GroupSpread spread : rulings.fleetWide(Verdict.GroupSpread.class)) {
      long least =
          members(spread.group()).stream()
              .flatMap(each -> each.clusters.values().stream().filter(each::mayUse))
              .flatMap(cluster -> spread.topology().domainsOf(cluster).stream())
              .distinct()
              .limit(spread.min())
              .count();
      if (lacking(spread, least, each -> each.after)
          > lacking(spread, least, each -> each.before)) {
        violation.accept(
            "the group " + spread.group() + " spans too few domains by " + spread.topology());
      }
    }
    requirements.values().forEach(own -> own.forEach(beside -> check(beside, violation)));
  }

  private long lacking(
      Verdict.GroupSpread spread,
      long least,
      Function<ProposalWithVerdicts, Map<String, Integer>> when) {
    List<List<Cluster>> running =
        members(spread.group()).stream()
            .map(each -> each.known(when.apply(each)))
            .filter(own -> !own.isEmpty())
            .toList();
    long reached =
        running.stream()
            .flatMap(List::stream)
            .flatMap(cluster -> spread.topology().domainsOf(cluster).stream())
            .distinct()
            .count();
    return Math.max(0, Math.min(least, running.size()) - reached);
  }

  private void check(Verdict.Beside beside, Consumer<String> violation) {
    Topology topology = beside.topology();
    Set<String> served = occupied(new Where(beside.required(), topology, true));
    for (String domain : occupied(new Where(beside.group(), topology, true))) {
      Predicate<ProposalWithVerdicts> arrives =
          each ->
              each.domains(topology, each.after).contains(domain)
                  && !each.domains(topology, each.before).contains(domain);
      if (!served.contains(domain)
          && (occupied(new Where(beside.required(), topology, false)).contains(domain)
              || members(beside.group()).stream().anyMatch(arrives))) {
        violation.accept(
            "the group %s is in a %s without the group %s"
                .formatted(beside.group(), topology, beside.required()));
      }
    }
  }

  private Set<String> occupied(Where where) {
    return occupied.computeIfAbsent(
        where,
        first ->
            members(where.group).stream()
                .map(each -> each.domains(where.topology, where.after ? each.after : each.before))
                .flatMap(Set::stream)
                .collect(Collectors.toSet()));
  }

  private Set<ProposalWithVerdicts> members(String group) {
    return groups.getOrDefault(group, Set.of());
  }
}
