package dev.berth.engine.verdict;

import dev.berth.engine.model.Subject;
import dev.berth.engine.model.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Everything that the rules said about one fleet, as an operation's {@link Scope}s leave it. It
 * never changes. A verdict given twice is held once.
 */
public final class Rulings {
  private final Map<Subject, List<Verdict>> bySubject;
  private final Map<Subject, Set<Verdict>> raised;

  /** By kind, since there may be one for each pair of clusters. */
  private final Map<Class<?>, List<Verdict>> fleetWide;

  private final List<Scope> scopes;
  private final Unlisted unlisted;

  private Rulings(
      Map<Subject, List<Verdict>> bySubject,
      Map<Subject, Set<Verdict>> raised,
      Map<Class<?>, List<Verdict>> fleetWide,
      List<Scope> scopes,
      Unlisted unlisted) {
    this.bySubject = bySubject;
    this.raised = raised;
    this.fleetWide = fleetWide;
    this.scopes = scopes;
    this.unlisted = unlisted;
  }

  /** What binds an operation: these verdicts, less those that its scope waives, and its own. */
  public Rulings within(Scope scope) {
    return new Rulings(
        bySubject,
        raised,
        fleetWide,
        Stream.concat(scopes.stream(), Stream.of(scope)).toList(),
        unlisted);
  }

  /** The same, about a fleet that is a part of a larger one. */
  public Rulings beside(Unlisted rest) {
    return new Rulings(bySubject, raised, fleetWide, scopes, rest);
  }

  public Unlisted unlisted() {
    return unlisted;
  }

  /** The fleet-wide verdicts that a rule gave because it matched this subject. */
  public Set<Verdict> raisedBy(Subject subject) {
    return Collections.unmodifiableSet(raised.getOrDefault(subject, Set.of()));
  }

  /** The verdicts given on exactly this subject. A rule that fired twice may repeat one. */
  public List<Verdict> on(Subject subject) {
    List<Verdict> verdicts = bySubject.getOrDefault(subject, List.of());
    if (subject instanceof Workload workload) {
      for (Scope scope : scopes) {
        verdicts = scope.amend(workload.id(), verdicts);
      }
    }
    return verdicts;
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
    return Stream.concat(
            fleetWide.entrySet().stream()
                .filter(each -> kind.isAssignableFrom(each.getKey()))
                .flatMap(each -> each.getValue().stream()),
            scopes.stream().flatMap(each -> each.fleetWide().stream()))
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }

  /** For a further session of rules, which adds to what these said. */
  public Builder toBuilder() {
    Builder builder = new Builder();
    bySubject.forEach(
        (subject, verdicts) -> builder.bySubject.put(subject, new ArrayList<>(verdicts)));
    raised.forEach(
        (subject, verdicts) -> builder.raised.put(subject, new LinkedHashSet<>(verdicts)));
    fleetWide.values().forEach(builder.fleetWide::addAll);
    builder.scopes = scopes;
    return builder;
  }

  /** Collects what the rules of one session say through {@link Verdicts}. */
  public static final class Builder {
    private final Map<Subject, List<Verdict>> bySubject = new HashMap<>();
    private final Map<Verdict, Verdict> interned = new HashMap<>();
    private final Set<Verdict> fleetWide = new LinkedHashSet<>();
    private final Map<Subject, Set<Verdict>> raised = new HashMap<>();
    private Supplier<List<Object>> matched = List::of;
    private List<Scope> scopes = List.of();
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

    /** What has been said so far. */
    public Rulings build() {
      Map<Subject, List<Verdict>> given = new HashMap<>(bySubject);
      given.replaceAll((subject, verdicts) -> List.copyOf(verdicts));
      Map<Subject, Set<Verdict>> causes = new HashMap<>(raised);
      causes.replaceAll((subject, verdicts) -> new LinkedHashSet<>(verdicts));
      Map<Class<?>, List<Verdict>> byKind =
          fleetWide.stream()
              .collect(
                  Collectors.groupingBy(
                      Verdict::getClass, LinkedHashMap::new, Collectors.toList()));
      return new Rulings(given, causes, byKind, scopes, Unlisted.NONE);
    }

    Reason reason(String format, Object... values) {
      return new Reason(
          rule,
          builtIn,
          Objects.requireNonNull(format, "a verdict needs a reason"),
          values.length == 0 ? List.of() : Arrays.asList(values));
    }

    /** Also for a verdict on a dependency, which its workload inherits. */
    public void add(Subject subject, Verdict verdict) {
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
}
