package dev.berth.engine.rules;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.RulePass;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.RuleMode;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdicts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The rules that judge a fleet. Drools keeps every match of a fact that it holds, so the rules that
 * look at one workload or placement at a time run over slices of the fleet, and each slice is
 * retracted before the next. Memory then stays flat however many workloads and clusters they pair.
 */
final class FleetRules {
  /** The most matches that a slice has if every rule pairs each subject with each cluster. */
  private static final int MATCHES_PER_SLICE = 200_000;

  /** Few core rules can match one subject with every cluster. */
  private static final int PAIRING_CORE_RULES = 6;

  private final Program program;
  private final Optional<Network> whole;
  private final Optional<Network> sliced;
  private final boolean wholeReadsSubjects;
  private final int slicedRules;
  private final Lazy<Boolean> seesAll;
  private final Map<String, RuleMode> modes;

  FleetRules(Program program, Set<String> removed, Map<String, RuleMode> overrides) {
    modes = RuleModes.unenforced(program, overrides);
    this.program = program;
    seesAll = new Lazy<>(() -> !WholeFleetRules.wholeFleet(program, removed).isEmpty());
    Predicate<RuleShape> inForce = rule -> !rule.onTemplates() && !removed.contains(rule.name());
    boolean factsStay =
        program.shapes().stream().filter(inForce).noneMatch(RuleShape::changesFacts);
    Predicate<RuleShape> bySlice = rule -> factsStay && rule.perSubject();
    whole = program.network(inForce.and(bySlice.negate()));
    sliced = program.network(inForce.and(bySlice));
    wholeReadsSubjects =
        !factsStay
            || whole.stream()
                .anyMatch(
                    network -> network.matches(Workload.class) || network.matches(Placement.class));
    slicedRules =
        PAIRING_CORE_RULES
            + (int)
                program.shapes().stream()
                    .filter(inForce.and(bySlice))
                    .filter(
                        rule -> !Objects.requireNonNull(program.rules().get(rule.name())).builtIn())
                    .count();
  }

  RuleMode mode(String rule) {
    return modes.getOrDefault(rule, RuleMode.ENFORCED);
  }

  Rulings evaluate(Fleet fleet, List<?> context, Limits limits, Consumer<String> observer) {
    List<Object> surroundings = new ArrayList<>(fleet.quotas());
    surroundings.addAll(context);
    // A fleet with no cluster at all is a part of one, or an input that forgot them.
    surroundings.addAll(fleet.clusters().isEmpty() ? List.of() : fleet.missingClusters());
    List<Object> subjects = new ArrayList<>(fleet.placements());
    fleet.workloads().stream().filter(Workload::hasPlacement).forEach(subjects::add);
    Rulings rulings =
        fire(
            fleet.clusters(),
            List.of(fleet.types(), surroundings, List.of(new RulePass(false))),
            subjects,
            limits,
            observer);

    DependencyVerdicts dependencies = new DependencyVerdicts(fleet, rulings);
    List<Workload> views = dependencies.views();
    if (!views.isEmpty()) {
      List<ResourceType> types = views.stream().map(Workload::type).distinct().toList();
      rulings =
          dependencies.inherit(
              fire(
                  fleet.clusters(),
                  List.of(types, surroundings, List.of(new RulePass(true))),
                  views,
                  Limits.of(views.size(), fleet),
                  observer));
    }

    // Whose a binding is, is no policy, so no rule can lift this.
    Scope.Builder others = Scope.builder();
    fleet.workloads().stream()
        .filter(each -> !each.offLimits().isEmpty())
        .forEach(each -> others.hold(each, ScopeReason.OFF_LIMITS.reason(each.offLimits())));
    return rulings.within(others.build());
  }

  private Rulings fire(
      List<Cluster> clusters,
      List<List<?>> others,
      List<?> subjects,
      Limits limits,
      Consumer<String> observer) {
    BareNames names = new BareNames(() -> seesAll.get() ? subjects : List.of());
    Rulings.Builder rulings = new Rulings.Builder().withModes(modes).wording(names::qualify);
    Verdicts verdicts = new Verdicts(rulings);
    Consumer<String> beforeFiring =
        rule -> {
          RuleInfo info = Objects.requireNonNull(program.rules().get(rule));
          rulings.firing(rule, info.builtIn());
          names.firing(info);
          observer.accept(rule);
        };
    List<Object> surroundings = new ArrayList<>(clusters);
    others.forEach(surroundings::addAll);

    int slice = 1 + MATCHES_PER_SLICE / (1 + slicedRules * (clusters.size() + 1));
    program.run(
        limits,
        () -> {
          if (whole.isPresent()) {
            try (Network.Session session =
                whole.get()
                .new Session(
                    UnitParser.VERDICTS,
                    verdicts,
                    beforeFiring,
                    facts -> names.matched(facts, true))) {
              session.keep(surroundings);
              session.fireOn(wholeReadsSubjects ? subjects : List.of());
            }
          }
          if (sliced.isEmpty() || subjects.isEmpty()) {
            return;
          }
          Consumer<Supplier<List<Object>>> onMatch =
              facts -> {
                rulings.matched(facts);
                names.matched(facts, false);
              };
          try (Network.Session session =
              sliced.get().new Session(UnitParser.VERDICTS, verdicts, beforeFiring, onMatch)) {
            session.keep(surroundings);
            for (int from = 0; from < subjects.size(); from += slice) {
              session.fireOn(subjects.subList(from, Math.min(subjects.size(), from + slice)));
              RuleThread.current().endSlice();
            }
          }
        });
    return rulings.build();
  }
}
