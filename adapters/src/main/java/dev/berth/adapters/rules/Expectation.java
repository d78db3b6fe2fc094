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
import dev.berth.engine.verdict.Prevailing;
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
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a case expects of one workload. */
final class Expectation {
  private final String workload;

  private final List<ExpectedProperty> claims = new ArrayList<>();
  private final Set<String> clustersNamed = new TreeSet<>();
  private final Set<String> rulesNamed = new TreeSet<>();
  private final Map<String, Long> evictions = new TreeMap<>();

  /**
   * One thing that must hold.
   *
   * @param actual what holds instead; empty if the claim is true
   * @param clusters those whose obstacles would explain a failure
   */
  private record ExpectedProperty(
      String expected, Function<Seen, Optional<String>> actual, Collection<String> clusters) {}

  /** A workload's part in a plan, and the verdicts that bind it. */
  record Seen(Fleet fleet, Explanation explanation, List<Verdict> verdicts, boolean dips) {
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

    <T extends Verdict> Stream<T> given(Class<T> kind) {
      return verdicts.stream().filter(kind::isInstance).map(kind::cast);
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
    given(written.key("evicted"), this::evicted);
    given(written.key("after"), this::after);
    given(written.key("priority"), this::priority);
    status(written.key("status"));
    given(written.key("clusters"), this::clusters);
    given(written.key("within"), this::within);
    KnownKeys.oneOrMany(written.key("spread")).forEach(this::spread);
    written.key("denied").entries().forEach(this::denied);
    KnownKeys.oneOrMany(written.key("blockedBy")).forEach(this::blockedBy);
    given(written.key("breaches"), this::breaches);
    given(written.key("advisories"), this::advisories);
    given(written.key("dips"), this::dips);
    if (claims.isEmpty()) {
      written.reject("must expect something, such as status or clusters");
    }
  }

  private static void given(Field field, Consumer<Field> reader) {
    if (field.present()) {
      reader.accept(field);
    }
  }

  List<String> failures(FleetCheck.PlannedCase outcome) {
    List<String> clusters = outcome.fleet().clusters().stream().map(Cluster::name).toList();
    List<String> failures = new ArrayList<>(unknown("cluster", clustersNamed, clusters));
    failures.addAll(unknown("rule", rulesNamed, outcome.ruleNames()));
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
            outcome.rulings().binding(found),
            outcome.waves().stream()
                .flatMap(wave -> wave.moves().stream())
                .anyMatch(move -> move.dip() && move.workload().equals(found.id())));

    Set<String> wanted = new TreeSet<>();
    for (ExpectedProperty claim : claims) {
      Optional<String> actual = claim.actual().apply(seen);
      if (actual.isPresent()) {
        failures.addAll(Mismatch.lines(workload, claim.expected(), actual.get()));
        wanted.addAll(claim.clusters());
      }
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

  private List<String> unknown(String kind, Set<String> named, List<String> known) {
    return named.stream()
        .filter(name -> !known.contains(name))
        .map(
            name ->
                "%s: there is no %s \"%s\"%s"
                    .formatted(workload, kind, name, NearMiss.hint(name, known)))
        .toList();
  }

  private void claim(String expected, Predicate<Seen> holds, Collection<String> clusters) {
    clustersNamed.addAll(clusters);
    claims.add(
        new ExpectedProperty(
            expected,
            seen -> holds.test(seen) ? Optional.empty() : Optional.of(seen.toString()),
            clusters));
  }

  /** Claims that something has this value. */
  private <T> void equal(T wanted, Function<Seen, T> actual, Function<T, String> words) {
    claims.add(
        new ExpectedProperty(
            words.apply(wanted),
            seen ->
                Optional.of(actual.apply(seen)).filter(found -> !found.equals(wanted)).map(words),
            List.of()));
  }

  private void evicted(Field field) {
    field.entries().forEach(each -> evictions.put(each.name(), (long) each.required().count(0)));
    Function<Seen, Optional<String>> actual =
        seen -> {
          Map<String, Long> seconds = new TreeMap<>();
          seen.given(Verdict.Evict.class)
              .forEach(each -> seconds.merge(each.cluster().name(), each.seconds(), Math::min));
          return seconds.equals(evictions) ? Optional.empty() : Optional.of(seconds.toString());
        };
    claims.add(
        new ExpectedProperty("evicted after these seconds: " + evictions, actual, List.of()));
  }

  private void after(Field field) {
    equal(
        List.copyOf(texts(field)),
        seen ->
            seen.given(Verdict.After.class)
                .map(each -> each.first().toString())
                .distinct()
                .sorted()
                .toList(),
        firsts -> "after " + firsts);
  }

  private void priority(Field field) {
    int wanted = (int) field.required().whole(Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
    equal(wanted, seen -> Prevailing.priority(seen.verdicts()), value -> "priority " + value);
  }

  private void spread(Field field) {
    SpreadClaim spread = new SpreadClaim(field);
    claims.add(new ExpectedProperty(spread.toString(), spread::breach, List.of()));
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
    } else {
      Set<String> names = texts(field);
      claim("on " + listed(names), seen -> seen.clusters().equals(names), names);
    }
  }

  private void within(Field field) {
    Set<String> names = texts(field);
    claim(
        "on some of " + listed(names),
        seen -> !seen.clusters().isEmpty() && names.containsAll(seen.clusters()),
        names);
  }

  private void denied(Field entry) {
    String cluster = entry.name();
    String rule = entry.required().text();
    rulesNamed.add(rule);
    clustersNamed.add(cluster);
    String keptOff = "kept off " + cluster + " by ";
    Function<Seen, Optional<String>> actual =
        seen -> {
          if (seen.clusters().contains(cluster)) {
            return Optional.of(seen.toString());
          }
          List<String> rules = rulesOf(seen.obstaclesOn(cluster));
          return rules.contains(rule) ? Optional.empty() : Optional.of(keptOff + orNoRule(rules));
        };
    claims.add(new ExpectedProperty(keptOff + rule, actual, List.of(cluster)));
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
    AdvisoryClaim claim = new AdvisoryClaim(field);
    rulesNamed.addAll(claim.rules());
    claims.add(
        new ExpectedProperty(claim.toString(), seen -> claim.breach(seen.decision()), List.of()));
  }

  private void breaches(Field field) {
    List<String> rules = List.copyOf(texts(field));
    rulesNamed.addAll(rules);
    equal(
        rules, seen -> rulesOf(seen.decision().drift()), some -> "in breach of " + orNoRule(some));
  }

  private void dips(Field field) {
    equal(field.flag(), Seen::dips, dips -> dips ? "a dip" : "no dip");
  }

  private static String orNoRule(List<String> rules) {
    return rules.isEmpty() ? "no rule" : listed(rules);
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
    return evictions.containsKey(cluster);
  }
}
