package dev.berth.engine.verdict;

import dev.berth.engine.model.Subject;
import dev.berth.engine.model.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Everything that the rules said about one fleet. A verdict given twice is held once. */
public final class Rulings {
  private final Map<Subject, List<Verdict>> bySubject = new HashMap<>();
  private final Map<Verdict, Verdict> interned = new HashMap<>();
  private final Set<Verdict> fleetWide = new LinkedHashSet<>();
  private final Map<Subject, Set<Verdict>> raised = new HashMap<>();
  private Supplier<List<Object>> matched = List::of;
  private Unlisted unlisted = Unlisted.NONE;
  private String rule = "";
  private boolean builtIn;

  /** Names the rule that the next verdicts come from. */
  public void firing(String rule, boolean builtIn) {
    this.rule = rule;
    this.builtIn = builtIn;
    this.matched = List::of;
  }

  /** Names the facts that the firing rule matched. They are asked for only where they matter. */
  public void matched(Supplier<List<Object>> facts) {
    this.matched = facts;
  }

  /** The fleet-wide verdicts that a rule gave because it matched this subject. */
  public Set<Verdict> raisedBy(Subject subject) {
    return Collections.unmodifiableSet(raised.getOrDefault(subject, Set.of()));
  }

  /** Declares that the fleet is a part of a larger one. */
  public void beside(Unlisted rest) {
    this.unlisted = rest;
  }

  public Unlisted unlisted() {
    return unlisted;
  }

  /** The same verdicts, for an operation to add its own to. */
  public Rulings copy() {
    Rulings copy = new Rulings();
    bySubject.forEach(
        (subject, verdicts) -> copy.bySubject.put(subject, new ArrayList<>(verdicts)));
    copy.fleetWide.addAll(fleetWide);
    return copy;
  }

  /** Takes back some of the verdicts on a workload itself, for an operation that outranks them. */
  public void withdraw(Workload workload, Predicate<Verdict> which) {
    List<Verdict> own = bySubject.get(workload);
    if (own != null) {
      own.removeIf(which);
    }
  }

  /** Gives a workload a verdict that a rule gave one of its dependencies. */
  public void inherit(Workload workload, Verdict verdict) {
    add(workload, verdict);
  }

  /** The verdicts given on exactly this subject. A rule that fired twice may repeat one. */
  public List<Verdict> on(Subject subject) {
    List<Verdict> verdicts = bySubject.get(subject);
    return verdicts == null ? List.of() : Collections.unmodifiableList(verdicts);
  }

  /** The verdicts that bind a workload: its placement's, its type's and its own. */
  public List<Verdict> binding(Workload workload) {
    if (!workload.hasPlacement()) {
      return List.of();
    }
    List<Verdict> all = new ArrayList<>(on(workload.placement()));
    all.addAll(on(workload.type()));
    all.addAll(on(workload));
    return all;
  }

  /** The verdicts about clusters and about sets of workloads. */
  public <T extends Verdict> List<T> fleetWide(Class<T> kind) {
    return fleetWide.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  Reason reason(String format, Object... values) {
    return new Reason(
        rule,
        builtIn,
        Objects.requireNonNull(format, "a verdict needs a reason"),
        values.length == 0 ? List.of() : Arrays.asList(values));
  }

  void add(Subject subject, Verdict verdict) {
    Objects.requireNonNull(subject, "a verdict needs a workload");
    Verdict known = interned.putIfAbsent(verdict, verdict);
    bySubject
        .computeIfAbsent(subject, first -> new ArrayList<>(2))
        .add(known == null ? verdict : known);
  }

  void add(Verdict verdict) {
    fleetWide.add(verdict);
    for (Object fact : matched.get()) {
      if (fact instanceof Subject subject) {
        raised.computeIfAbsent(subject, first -> new LinkedHashSet<>()).add(verdict);
      }
    }
  }
}
