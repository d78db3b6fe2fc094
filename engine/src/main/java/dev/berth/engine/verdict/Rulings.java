package dev.berth.engine.verdict;

import dev.berth.engine.model.Subject;
import dev.berth.engine.model.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the rules said about one fleet, as an operation's {@link Scope}s leave it. It
 * never changes. A verdict given twice is held once.
 *
 * <p>It answers with the verdicts of enforced rules alone. Those of soft and warning rules are held
 * apart, by rule, so that nothing can obey them by mistake: see {@link #enforcing}.
 */
public final class Rulings {
  private final Map<Subject, List<Verdict>> bySubject;
  private final Map<Subject, Set<Verdict>> raised;

  /** By kind, since there may be one for each pair of clusters. */
  private final Map<Class<?>, List<Verdict>> fleetWide;

  private final List<Scope> scopes;
  private final Unlisted unlisted;
  private final Unenforced unenforced;

  /**
   * The rules that are not enforced, and the verdicts of those that gave any.
   *
   * @param kept soft verdicts that one plan treats as enforced
   */
  private record Unenforced(
      Map<String, RuleMode> modes, SortedMap<String, Rulings> byRule, @Nullable Scope kept) {
    static final Unenforced NONE = new Unenforced(Map.of(), Collections.emptySortedMap(), null);
  }

  private Rulings(
      Map<Subject, List<Verdict>> bySubject,
      Map<Subject, Set<Verdict>> raised,
      Map<Class<?>, List<Verdict>> fleetWide,
      List<Scope> scopes,
      Unlisted unlisted,
      Unenforced unenforced) {
    this.unenforced = unenforced;
    this.bySubject = bySubject;
    this.raised = raised;
    this.fleetWide = fleetWide;
    this.scopes = scopes;
    this.unlisted = unlisted;
  }

  /** What binds an operation: these verdicts, less those that its scope waives, and its own. */
  public Rulings within(Scope scope) {
    List<Scope> more = Stream.concat(scopes.stream(), Stream.of(scope)).toList();
    return new Rulings(bySubject, raised, fleetWide, more, unlisted, unenforced);
  }

  /** The same, about a fleet that is a part of a larger one. */
  public Rulings beside(Unlisted rest) {
    return new Rulings(bySubject, raised, fleetWide, scopes, rest, unenforced);
  }

  /** The soft and warning rules that gave a verdict, by name. */
  public List<String> unenforcedRules() {
    return List.copyOf(unenforced.byRule.keySet());
  }

  public List<String> softRules() {
    return unenforcedRules().stream().filter(rule -> mode(rule).soft()).toList();
  }

  public RuleMode mode(String rule) {
    return unenforced.modes.getOrDefault(rule, RuleMode.ENFORCED);
  }

  /** What one of the {@link #unenforcedRules} said, and nothing else. */
  public Rulings of(String rule) {
    return Objects.requireNonNull(unenforced.byRule.get(rule));
  }

  /** The soft verdicts on a workload, its placement and its type. */
  public List<Verdict> soft(Workload workload) {
    return softRules().stream().flatMap(rule -> of(rule).binding(workload).stream()).toList();
  }

  /** These rulings if some of the {@link #unenforcedRules} were enforced, and the rest removed. */
  public Rulings enforcing(List<String> rules) {
    if (unenforced.byRule.isEmpty()) {
      return this;
    }
    Map<Subject, List<Verdict>> given = new HashMap<>(bySubject);
    Map<Subject, Set<Verdict>> causes = new HashMap<>(raised);
    Map<Class<?>, List<Verdict>> byKind = new LinkedHashMap<>(fleetWide);
    for (String rule : rules) {
      of(rule).bySubject.forEach((subject, more) -> given.merge(subject, more, Rulings::concat));
      of(rule).fleetWide.forEach((kind, more) -> byKind.merge(kind, more, Rulings::concat));
      of(rule)
          .raised
          .forEach(
              (subject, more) ->
                  causes.merge(subject, more, (one, two) -> new LinkedHashSet<>(concat(one, two))));
    }
    return new Rulings(given, causes, byKind, scopes, unlisted, Unenforced.NONE);
  }

  /** Every verdict, whatever its rule's mode: for finding what bears on what. */
  public Rulings enforcingAll() {
    return enforcing(unenforcedRules());
  }

  private static List<Verdict> concat(Collection<Verdict> one, Collection<Verdict> other) {
    return Stream.concat(one.stream(), other.stream()).toList();
  }

  /** The same, with just these soft verdicts binding as if they were enforced. */
  public Rulings keeping(@Nullable Scope soft) {
    Unenforced kept = new Unenforced(unenforced.modes, unenforced.byRule, soft);
    return new Rulings(bySubject, raised, fleetWide, scopes, unlisted, kept);
  }

  public boolean keepsSoftVerdicts() {
    return unenforced.kept != null;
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
      if (unenforced.kept != null) {
        verdicts = unenforced.kept.amend(workload.id(), verdicts);
      }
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

  /** Whether a verdict of this kind binds the workload. */
  public boolean binds(Workload workload, Class<? extends Verdict> kind) {
    return Prevailing.first(binding(workload), kind) != null;
  }

  /** The verdicts about clusters and about sets of workloads. */
  public <T extends Verdict> List<T> fleetWide(Class<T> kind) {
    List<T> found = new ArrayList<>();
    fleetWide.forEach(
        (given, verdicts) -> {
          if (kind.isAssignableFrom(given)) {
            verdicts.forEach(each -> found.add(kind.cast(each)));
          }
        });
    for (Scope scope : scopes) {
      for (Verdict each : scope.fleetWide()) {
        if (kind.isInstance(each)) {
          found.add(kind.cast(each));
        }
      }
    }
    return found;
  }

  /** For a further session of rules, which adds to what these said. */
  public Builder toBuilder() {
    Builder builder = new Builder().withModes(unenforced.modes);
    unenforced.byRule.forEach((rule, own) -> builder.unenforced.put(rule, own.toBuilder()));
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
    private BiFunction<Reason, Boolean, Reason> wording = (reason, shared) -> reason;
    private String rule = "";
    private boolean builtIn;
    private Map<String, RuleMode> modes = Map.of();
    private final Map<String, Builder> unenforced = new HashMap<>();

    /** Names the rules that are not enforced, before they fire. */
    public Builder withModes(Map<String, RuleMode> unenforcedModes) {
      modes = unenforcedModes;
      return this;
    }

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
      SortedMap<String, Rulings> byRule = new TreeMap<>();
      unenforced.forEach((name, own) -> byRule.put(name, own.build()));
      return new Rulings(
          given, causes, byKind, scopes, Unlisted.NONE, new Unenforced(modes, byRule, null));
    }

    /** Where the verdict belongs, by its rule's mode. */
    private Builder holder(Verdict verdict) {
      RuleMode mode = modes.isEmpty() ? null : modes.get(verdict.reason().rule());
      if (mode == null) {
        return this;
      }
      if (!mode.accepts(verdict)) {
        throw new IllegalArgumentException(
            RuleMode.cannotBeSoft("the verdict \"" + verdict.reason().text() + "\""));
      }
      return unenforced.computeIfAbsent(verdict.reason().rule(), first -> new Builder());
    }

    /** Has each reason pass through this, with whether its verdict binds more than its subject. */
    public Builder wording(BiFunction<Reason, Boolean, Reason> other) {
      wording = other;
      return this;
    }

    Reason reason(String format, Object[] values, boolean shared) {
      Objects.requireNonNull(format, "a verdict needs a reason");
      List<?> listed = values.length == 0 ? List.of() : Arrays.asList(values);
      return wording.apply(new Reason(rule, builtIn, format, listed), shared);
    }

    /** Also for a verdict on a dependency, which its workload inherits. */
    public void add(Subject subject, Verdict verdict) {
      Objects.requireNonNull(subject, "a verdict needs a workload");
      Verdict known = interned.putIfAbsent(verdict, verdict);
      holder(verdict)
          .bySubject
          .computeIfAbsent(subject, first -> new ArrayList<>(2))
          .add(known == null ? verdict : known);
    }

    void add(Verdict verdict) {
      Builder holder = holder(verdict);
      holder.fleetWide.add(verdict);
      for (Object fact : matched.get()) {
        if (fact instanceof Subject subject) {
          holder.raised.computeIfAbsent(subject, first -> new LinkedHashSet<>()).add(verdict);
        }
      }
    }
  }
}
