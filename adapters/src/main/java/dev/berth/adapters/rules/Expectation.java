package dev.berth.adapters.rules;

import dev.berth.adapters.report.Names;
import dev.berth.adapters.report.Text;
import dev.berth.engine.Planner;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.NearMiss;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a case expects of one workload. */
final class Expectation {
  private final String workload;
  private final OperationClaims operations;
  private final List<ExpectedProperty> claims = new ArrayList<>();
  private final Set<String> clustersNamed = new TreeSet<>();
  private final Set<String> rulesNamed = new TreeSet<>();

  /**
   * One thing that must hold.
   *
   * @param actual what holds instead; empty if the claim is true
   * @param clusters those whose obstacles would explain a failure
   */
  private record ExpectedProperty(
      String expected, Function<Seen, Optional<String>> actual, Collection<String> clusters) {}

  /** A workload's part in a plan. */
  record Seen(Fleet fleet, Explanation explanation, boolean dips) {
    Decision decision() {
      return explanation.decision();
    }

    Set<String> clusters() {
      return decision().clusters().stream()
          .map(Share::cluster)
          .collect(Collectors.toCollection(TreeSet::new));
    }

    List<Obstacle> obstaclesOn(String cluster) {
      return explanation.clusters().stream()
          .filter(each -> each.cluster().equals(cluster))
          .flatMap(each -> each.obstacles().stream())
          .toList();
    }

    List<Obstacle> obstacles() {
      return Stream.concat(
              explanation.overall().stream(),
              explanation.clusters().stream().flatMap(each -> each.obstacles().stream()))
          .toList();
    }

    @Override
    public String toString() {
      return ExplanationReport.outcome(decision());
    }
  }

  Expectation(Field written) {
    this.workload = written.name();
    operations =
        new OperationClaims(written.value() instanceof String ? written.holding(null) : written);
    if (written.value() instanceof String) {
      status(written.required());
      return;
    }
    KnownKeys.only(
        written,
        "status",
        "clusters",
        "within",
        "spread",
        "denied",
        "blockedBy",
        "breaches",
        "advisories",
        "dips",
        "priority",
        "evicted",
        "after");
    status(written.key("status"));
    clusters(written.key("clusters"));
    within(written.key("within"));
    for (Field each : KnownKeys.oneOrMany(written.key("spread"))) {
      SpreadClaim spread = new SpreadClaim(each);
      claims.add(new ExpectedProperty(spread.toString(), spread::breach, List.of()));
    }
    written.key("denied").entries().forEach(this::denied);
    KnownKeys.oneOrMany(written.key("blockedBy")).forEach(this::blockedBy);
    breaches(written.key("breaches"));
    advisories(written.key("advisories"));
    dips(written.key("dips"));
    if (claims.isEmpty() && operations.isEmpty()) {
      written.reject("must expect something, such as status or clusters");
    }
  }

  List<String> failures(FleetCheck.PlannedCase outcome) {
    List<String> failures = new ArrayList<>();
    unknown(
        "cluster",
        clustersNamed,
        outcome.fleet().clusters().stream().map(Cluster::name).toList(),
        failures);
    unknown("rule", rulesNamed, outcome.ruleNames(), failures);
    Workload found;
    try {
      found = WorkloadNames.find(outcome.fleet(), workload);
    } catch (BadOperationException unknown) {
      failures.add(String.valueOf(unknown.getMessage()));
      return failures;
    }
    if (!failures.isEmpty()) {
      return failures;
    }
    Seen seen =
        new Seen(
            outcome.fleet(),
            Planner.explain(outcome.fleet(), outcome.rulings(), outcome.plan(), found.id()),
            outcome.waves().stream()
                .flatMap(wave -> wave.moves().stream())
                .anyMatch(move -> move.dip() && move.workload().equals(found.id())));
    failures.addAll(operations.failures(workload, outcome.rulings().binding(found)));
    Set<String> wanted = new TreeSet<>();
    for (ExpectedProperty claim : claims) {
      claim
          .actual()
          .apply(seen)
          .ifPresent(
              actual -> {
                failures.addAll(Mismatch.lines(workload, claim.expected(), actual));
                wanted.addAll(claim.clusters());
              });
    }
    if (!failures.isEmpty()) {
      decidingRules(seen, wanted, outcome.rulings().enforcingAll().binding(found))
          .forEach(line -> failures.add("  because:  " + line));
    }
    return failures;
  }

  /** The rules that decided, or that the user's rules said nothing at all. */
  private static Set<String> decidingRules(Seen seen, Set<String> wanted, List<Verdict> verdicts) {
    Set<String> lines = new LinkedHashSet<>();
    Decision decision = seen.decision();
    if (!decision.reason().isEmpty()) {
      lines.add(ExplanationReport.byRule(decision.rule(), decision.reason()));
    }
    for (Obstacle obstacle : seen.obstacles()) {
      if (decision.clusters().isEmpty()
          || obstacle.cluster().isEmpty()
          || wanted.contains(obstacle.cluster())) {
        lines.add(ExplanationReport.placed(obstacle));
      }
    }
    if (lines.isEmpty()) {
      lines.addAll(seen.explanation().why());
    }
    List<String> own =
        verdicts.stream()
            .map(Verdict::reason)
            .filter(reason -> !reason.builtIn())
            .map(Reason::rule)
            .distinct()
            .sorted()
            .toList();
    lines.add(
        own.isEmpty()
            ? "only built-in rules gave a verdict on it"
            : "your rules that gave a verdict on it: " + String.join(", ", own));
    return lines;
  }

  private void unknown(String kind, Set<String> named, List<String> known, List<String> failures) {
    named.stream()
        .filter(name -> !known.contains(name))
        .forEach(
            name ->
                failures.add(
                    workload
                        + ": there is no "
                        + kind
                        + " \""
                        + name
                        + "\""
                        + NearMiss.hint(name, known)));
  }

  private void claim(String expected, Predicate<Seen> holds, Collection<String> clusters) {
    clustersNamed.addAll(clusters);
    claims.add(
        new ExpectedProperty(
            expected,
            seen -> holds.test(seen) ? Optional.empty() : Optional.of(seen.toString()),
            clusters));
  }

  private void status(Field field) {
    String word = KnownKeys.word(field, "placed", "kept", "partial", "pending", "suspended");
    if (!word.isEmpty()) {
      Status status = Status.valueOf(word.toUpperCase(Locale.ROOT));
      claim(Names.of(status), seen -> seen.decision().status() == status, List.of());
    }
  }

  private void clusters(Field field) {
    if (field.value() instanceof Map) {
      List<Share> shares =
          field.entries().stream()
              .map(each -> new Share(each.name(), each.required().count(0)))
              .sorted(Comparator.comparing(Share::cluster))
              .toList();
      claim(
          "on " + listed(shares),
          seen -> new HashSet<>(seen.decision().clusters()).equals(new HashSet<>(shares)),
          shares.stream().map(Share::cluster).toList());
    } else if (field.present()) {
      Set<String> names = texts(field);
      claim("on " + listed(names), seen -> seen.clusters().equals(names), names);
    }
  }

  private void within(Field field) {
    if (field.present()) {
      Set<String> names = texts(field);
      claim(
          "on some of " + listed(names),
          seen -> !seen.clusters().isEmpty() && names.containsAll(seen.clusters()),
          names);
    }
  }

  private void denied(Field entry) {
    String cluster = entry.name();
    String rule = entry.required().text();
    rulesNamed.add(rule);
    clustersNamed.add(cluster);
    claims.add(
        new ExpectedProperty(
            "kept off " + cluster + " by " + rule,
            seen -> {
              List<String> rules = rulesOf(seen.obstaclesOn(cluster));
              if (seen.clusters().contains(cluster)) {
                return Optional.of(seen.toString());
              }
              return rules.contains(rule)
                  ? Optional.empty()
                  : Optional.of(
                      "kept off "
                          + cluster
                          + " by "
                          + (rules.isEmpty() ? "no rule" : listed(rules)));
            },
            List.of(cluster)));
  }

  private void blockedBy(Field field) {
    String rule = field.required().text();
    rulesNamed.add(rule);
    claim(
        "not placed in full, because of " + rule,
        seen ->
            !EnumSet.of(Status.PLACED, Status.KEPT).contains(seen.decision().status())
                && (seen.decision().rule().equals(rule)
                    || rulesOf(seen.obstacles()).contains(rule)),
        List.of());
  }

  private void advisories(Field field) {
    if (field.present()) {
      AdvisoryClaim claim = new AdvisoryClaim(field);
      rulesNamed.addAll(claim.rules());
      claims.add(
          new ExpectedProperty(claim.toString(), seen -> claim.breach(seen.decision()), List.of()));
    }
  }

  private void breaches(Field field) {
    if (field.present()) {
      List<String> rules = List.copyOf(texts(field));
      rulesNamed.addAll(rules);
      claims.add(
          new ExpectedProperty(
              inBreach(rules),
              seen ->
                  Optional.of(rulesOf(seen.decision().drift()))
                      .filter(found -> !found.equals(rules))
                      .map(Expectation::inBreach),
              List.of()));
    }
  }

  private void dips(Field field) {
    if (field.present()) {
      boolean expected = field.flag();
      claims.add(
          new ExpectedProperty(
              dip(expected),
              seen -> seen.dips() == expected ? Optional.empty() : Optional.of(dip(seen.dips())),
              List.of()));
    }
  }

  private static String dip(boolean dips) {
    return dips ? "a dip" : "no dip";
  }

  private static String inBreach(List<String> rules) {
    return "in breach of " + (rules.isEmpty() ? "no rule" : listed(rules));
  }

  private static List<String> rulesOf(List<Obstacle> obstacles) {
    return obstacles.stream()
        .map(Obstacle::rule)
        .filter(rule -> !rule.isEmpty())
        .distinct()
        .sorted()
        .toList();
  }

  private static Set<String> texts(Field field) {
    return KnownKeys.oneOrMany(field).stream()
        .map(Field::text)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static String listed(Collection<?> items) {
    return items.isEmpty() ? "no cluster" : Text.some(List.copyOf(items), Integer.MAX_VALUE);
  }

  boolean evictsFrom(String cluster) {
    return operations.evictsFrom(cluster);
  }
}
