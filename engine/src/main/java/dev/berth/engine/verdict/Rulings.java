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

/** Everything that the rules said about one fleet. A verdict given twice is held once. */
public final class Rulings {
  private final Map<Subject, List<Verdict>> bySubject = new HashMap<>();
  private final Map<Verdict, Verdict> interned = new HashMap<>();
  private final Set<Verdict> fleetWide = new LinkedHashSet<>();
  private String rule = "";
  private boolean builtIn;

  /** Names the rule that the next verdicts come from. */
  public void firing(String rule, boolean builtIn) {
    this.rule = rule;
    this.builtIn = builtIn;
  }

  /** The same verdicts, for an operation to add its own to. */
  public Rulings copy() {
    Rulings copy = new Rulings();
    bySubject.forEach(
        (subject, verdicts) -> copy.bySubject.put(subject, new ArrayList<>(verdicts)));
    copy.fleetWide.addAll(fleetWide);
    return copy;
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
  }
}
