package dev.berth.engine.rules;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Parallel;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.RulePass;
import dev.berth.engine.model.Workload;
import dev.berth.engine.rules.RuleShape.Trait;
import dev.berth.engine.verdict.RuleMode;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdicts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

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
  private final Map<String, RuleMode> modes;
  private final List<String> wholeFleet;
  private final Set<String> onTeams;
  private final Lazy<FleetRules> sparing;

  /** Takes the modes of the rules that are not enforced. */
  FleetRules(Program program, Predicate<RuleShape> chosen, Map<String, RuleMode> modes) {
    this.program = program;
    this.modes = modes;
    Predicate<RuleShape> inForce = chosen.and(rule -> !rule.is(Trait.ON_TEMPLATES));
    wholeFleet = program.names(inForce.and(rule -> rule.is(Trait.NEEDS_WHOLE_FLEET)));
    onTeams = Set.copyOf(program.names(inForce.and(rule -> rule.is(Trait.ON_TEAMS))));
    boolean factsStay = program.names(inForce.and(rule -> rule.is(Trait.CHANGES_FACTS))).isEmpty();
    Predicate<RuleShape> bySlice = inForce.and(rule -> factsStay && rule.is(Trait.PER_SUBJECT));
    whole = program.network(inForce.and(bySlice.negate()));
    sliced = program.network(bySlice);
    wholeReadsSubjects =
        !factsStay
            || whole.stream()
                .anyMatch(
                    network -> network.matches(Workload.class) || network.matches(Placement.class));
    slicedRules =
        PAIRING_CORE_RULES
            + program.names(bySlice.and(rule -> !program.rule(rule.name()).builtIn())).size();
    // A rule that runs by slice sees nothing that another rule does, so it says the same alone.
    Predicate<RuleShape> spares = rule -> rule.is(Trait.ON_TEAMS) && rule.is(Trait.MAY_SPARE);
    sparing = new Lazy<>(() -> new FleetRules(program, bySlice.and(spares), modes));
  }

  Program program() {
    return program;
  }

  List<String> wholeFleet() {
    return wholeFleet;
  }

  Set<String> onTeams() {
    return onTeams;
  }

  FleetRules onlySparing() {
    return sparing.get();
  }

  RuleMode mode(String rule) {
    return modes.getOrDefault(rule, RuleMode.ENFORCED);
  }

  Rulings evaluate(Fleet fleet, List<?> context, Limits limits, Consumer<String> observer) {

    List<Object> subjects = new ArrayList<>(fleet.placements());
    fleet.workloads().stream().filter(Workload::hasPlacement).forEach(subjects::add);
    Rulings rulings =
        fire(fleet, facts(fleet, fleet.types(), context, false), subjects, limits, observer);

    DependencyVerdicts dependencies = new DependencyVerdicts(fleet, rulings);
    List<Workload> views = dependencies.views();
    if (!views.isEmpty()) {
      List<?> kept =
          facts(fleet, views.stream().map(Workload::type).distinct().toList(), context, true);
      rulings =
          dependencies.inherit(fire(fleet, kept, views, Limits.of(views.size(), fleet), observer));
    }

    // Whose a binding is, is no policy, so no rule can lift this.
    Scope.Builder others = Scope.builder();
    fleet.workloads().stream()
        .filter(each -> !each.offLimits().isEmpty())
        .forEach(each -> others.hold(each, ScopeReason.OFF_LIMITS.reason(each.offLimits())));
    return rulings.within(others.build());
  }

  /** All facts of one pass but its subjects. */
  private static List<?> facts(
      Fleet fleet, List<ResourceType> types, List<?> context, boolean dependencies) {
    // A fleet with no cluster at all is a part of one, or an input that forgot them.
    List<?> missing = fleet.clusters().isEmpty() ? List.of() : fleet.missingClusters();
    List<?> pass = List.of(new RulePass(dependencies));
    return Stream.of(fleet.clusters(), types, fleet.quotas(), context, missing, pass)
        .flatMap(List::stream)
        .toList();
  }

  private Rulings fire(
      Fleet fleet, List<?> kept, List<?> subjects, Limits limits, Consumer<String> observer) {
    BareNames names = new BareNames(wholeFleet.isEmpty() ? List.of() : subjects);
    Rulings.Builder rulings = new Rulings.Builder().withModes(modes).wording(names::qualify);
    Verdicts verdicts = new Verdicts(rulings);
    Function<Boolean, Network.Listener> listener =
        joins ->
            (name, matched) -> {
              RuleInfo rule = program.rule(name);
              rulings.firing(name, rule.builtIn());
              rulings.matched(joins ? List::of : matched);
              names.firing(rule, matched, joins);
              observer.accept(name);
            };
    int size = 1 + MATCHES_PER_SLICE / (1 + slicedRules * (fleet.clusters().size() + 1));
    program.run(
        limits,
        () -> {
          if (whole.isPresent()) {
            List<List<?>> all = List.of(wholeReadsSubjects ? subjects : List.of());
            whole.get().fire(UnitParser.VERDICTS, verdicts, kept, all, listener.apply(true));
          }
          if (sliced.isPresent() && !subjects.isEmpty()) {
            var slices = Parallel.slices(subjects, size);
            sliced.get().fire(UnitParser.VERDICTS, verdicts, kept, slices, listener.apply(false));
          }
        });
    return rulings.build();
  }
}
