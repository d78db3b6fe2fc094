package dev.berth.engine.rules;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Now;
import dev.berth.engine.model.Team;
import dev.berth.engine.model.TeamTerms;
import dev.berth.engine.model.TeamUse;
import dev.berth.engine.needs.NearMiss;
import dev.berth.engine.needs.NeedsVerdicts;
import dev.berth.engine.rules.RuleSet.Role;
import dev.berth.engine.rules.RuleShape.Trait;
import dev.berth.engine.verdict.RuleMode;
import dev.berth.engine.verdict.Rulings;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Compiled rules, ready to run. A book never changes, and any number of threads may use it. Its
 * methods throw a {@link RuleException} for rules that do not compile, that fail or that run away.
 */
public final class RuleBook {
  private static final Lazy<RuleBook> BUILT_IN =
      new Lazy<>(() -> compile(RuleSet.packaged(), RuleCache.inMemory()));

  private final RuleSet files;
  private final Selection selection;
  private final Consumer<String> observer;
  private final InstantSource clock;
  private final Lazy<SortedMap<String, TeamTerms>> teams = new Lazy<>(this::readTeams);
  private final Lazy<Duration> halfLife = new Lazy<>(this::readHalfLife);

  /**
   * Which rules are in force, and in which modes. Books that differ only in their data, observer or
   * clock share it.
   *
   * @param all with the rules that read manifests
   */
  private record Selection(
      FleetRules forFleets,
      Lazy<Program> all,
      Set<String> removed,
      SortedMap<String, RuleMode> overrides) {
    static Selection of(
        Program forFleets,
        Lazy<Program> all,
        Set<String> removed,
        SortedMap<String, RuleMode> overrides) {
      Map<String, RuleMode> modes = RuleModes.unenforced(forFleets, overrides);
      FleetRules rules = new FleetRules(forFleets, rule -> !removed.contains(rule.name()), modes);
      return new Selection(rules, all, removed, overrides);
    }
  }

  private RuleBook(
      RuleSet files, Selection selection, Consumer<String> observer, InstantSource clock) {
    this.files = files;
    this.selection = selection;
    this.observer = observer;
    this.clock = clock;
  }

  /** The packaged core and workload rules, compiled once for the JVM. */
  public static RuleBook builtIn() {
    return BUILT_IN.get();
  }

  /** Compiles what the cache lacks. The built-in workload rules wait until they are needed. */
  public static RuleBook compile(RuleSet files, RuleCache cache) {
    RuleException.throwIfAny(files.clashes());
    Program forFleets =
        Program.of(files.units(EnumSet.of(Role.CORE, Role.LIBRARY, Role.USER)), cache);
    Lazy<Program> all = new Lazy<>(() -> Program.of(files.units(EnumSet.allOf(Role.class)), cache));
    Selection selection = Selection.of(forFleets, all, Set.of(), Collections.emptySortedMap());
    return new RuleBook(files, selection, rule -> {}, InstantSource.system());
  }

  /** What the rules say about a fleet. */
  public Rulings evaluate(Fleet fleet) {
    return evaluate(fleet, new Now(now()));
  }

  /** The same at a time, which can then be asked how long the verdicts last. */
  public Rulings evaluate(Fleet fleet, Now now) {
    return evaluate(fleet, now, teamsIn(fleet, team -> TeamUse.NONE));
  }

  /** The same for a part of a fleet, with the {@link #teamsIn} it or in a larger part. */
  public Rulings evaluate(Fleet fleet, Now now, List<Team> teamFacts) {
    return evaluate(
        selection.forFleets, fleet, now, teamFacts, Limits.of(fleet.workloads().size(), fleet));
  }

  Rulings evaluate(Fleet fleet, Now now, Limits limits) {
    return evaluate(selection.forFleets, fleet, now, teamsIn(fleet, team -> TeamUse.NONE), limits);
  }

  /**
   * What those rules on teams say that may spare a workload from preemption. All the rules say it
   * too, and may spare more.
   */
  public Rulings evaluateSparing(Fleet fleet, Now now, List<Team> teamFacts) {
    Limits limits = Limits.of(fleet.workloads().size(), fleet);
    return evaluate(selection.forFleets.onlySparing(), fleet, now, teamFacts, limits);
  }

  private Rulings evaluate(
      FleetRules rules, Fleet fleet, Now now, List<Team> teamFacts, Limits limits) {
    List<Object> context = new ArrayList<>(files.data());
    context.add(now);
    context.addAll(teamFacts);
    return rules.evaluate(fleet, context, limits, observer);
  }

  /**
   * The teams of a part of a fleet, given the totals of each one's other workloads; none unless
   * some rule matches a team.
   */
  public List<Team> teamsIn(Fleet fleet, Function<String, TeamUse> unlisted) {
    return teamRules().isEmpty() ? List.of() : TeamTable.facts(fleet, teams(), unlisted);
  }

  /** Has the rules say, into {@code needs}, what each {@link Template} runs. */
  public void interpret(Collection<?> templates, NeedsVerdicts needs) {
    Program program = selection.all.get();
    Optional<Network> network =
        program.network(
            rule -> !rule.is(Trait.GIVES_VERDICTS) && !selection.removed.contains(rule.name()));
    Network.Listener listener =
        (rule, matched) -> {
          needs.firing(rule, program.rule(rule).builtIn());
          observer.accept(rule);
        };
    if (network.isPresent()) {
      List<List<?>> all = List.of(List.copyOf(templates));
      program.run(
          Limits.forPairs(100L * templates.size()),
          () -> network.get().fire(UnitParser.NEEDS, needs, files.data(), all, listener));
    }
  }

  /**
   * The same book with one rule taken away.
   *
   * @throws IllegalArgumentException if it has no such rule
   */
  public RuleBook without(String ruleName) {
    if (!ruleNames().contains(ruleName)) {
      throw new IllegalArgumentException("there is no rule \"" + ruleName + "\"");
    }
    Set<String> fewer = new TreeSet<>(selection.removed);
    fewer.add(ruleName);
    return selecting(fewer, selection.overrides);
  }

  /**
   * The same book with some rules in other modes than their files give.
   *
   * @throws RuleException if it has no such rule, or a rule cannot have its mode
   */
  public RuleBook withModes(Map<String, RuleMode> modes) {
    if (modes.isEmpty()) {
      return this;
    }
    SortedMap<String, RuleMode> merged = new TreeMap<>(selection.overrides);
    merged.putAll(modes);
    if (!selection.forFleets.program().rules().keySet().containsAll(modes.keySet())) {
      List<String> known = ruleNames();
      for (String name : merged.keySet()) {
        if (!known.contains(name)) {
          String message = "--enforcement: there is no rule \"" + name + "\"";
          throw new RuleException(RuleProblem.general(message + NearMiss.hint(name, known)));
        }
      }
      var unused = RuleModes.unenforced(selection.all.get(), merged);
    }
    return selecting(selection.removed, merged);
  }

  private RuleBook selecting(Set<String> removed, SortedMap<String, RuleMode> overrides) {
    Selection other =
        Selection.of(selection.forFleets.program(), selection.all, removed, overrides);
    return new RuleBook(files, other, observer, clock);
  }

  /** The same, leaving out the modes of rules that it does not have. */
  public RuleBook withModesOfItsOwn(Map<String, RuleMode> modes) {
    Map<String, RuleMode> own = new HashMap<>(modes);
    own.keySet().retainAll(selection.forFleets.program().rules().keySet());
    return withModes(own);
  }

  public RuleMode mode(String ruleName) {
    return selection.forFleets.mode(ruleName);
  }

  /** The same rules with these data facts instead. */
  public RuleBook withData(List<Data> data) {
    return new RuleBook(files.withData(data), selection, observer, clock);
  }

  /** The time that the rules are told. */
  public Instant now() {
    return clock.instant();
  }

  /** The same rules, for which it is always this time. */
  public RuleBook at(Instant now) {
    return following(InstantSource.fixed(now));
  }

  /** The same rules, which are told the time of this clock. */
  public RuleBook following(InstantSource other) {
    return new RuleBook(files, selection, observer, other);
  }

  /** The files and data that it was made of. */
  public RuleSet files() {
    return files;
  }

  /** The same book, which gives the observer a rule's name, on another thread, at each firing. */
  public RuleBook observedBy(Consumer<String> observer) {
    return new RuleBook(files, selection, observer, clock);
  }

  /** Every rule, file by file, the workload rules among them. */
  public List<RuleInfo> rules() {
    return selection.all.get().rules().values().stream()
        .filter(rule -> !selection.removed.contains(rule.name()))
        .toList();
  }

  /** The rules that may judge a part of a fleet otherwise than the whole, in file order. */
  public List<String> wholeFleetRules() {
    return selection.forFleets.wholeFleet();
  }

  /** The rules that match a team, and so judge a workload by what others use. */
  public Set<String> teamRules() {
    return selection.forFleets.onTeams();
  }

  /** The terms in {@code teams.data.yaml}; none unless some rule matches a team. */
  public SortedMap<String, TeamTerms> teams() {
    return teams.get();
  }

  /**
   * That of a team's recent use: its entry's, or else the longest that a rule on teams declares.
   */
  public Duration halfLife(String team) {
    return Objects.requireNonNullElse(
        teams().getOrDefault(team, TeamTerms.NONE).halfLife(), halfLife.get());
  }

  /** Zero if no team's past use counts. */
  public Duration longestHalfLife() {
    return teams().keySet().stream()
        .map(this::halfLife)
        .reduce(halfLife.get(), BinaryOperator.maxBy(Comparator.naturalOrder()));
  }

  private Duration readHalfLife() {
    return selection.forFleets.program().shapes().stream()
        .filter(rule -> teamRules().contains(rule.name()))
        .map(RuleShape::halfLife)
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  private SortedMap<String, TeamTerms> readTeams() {
    return TeamTable.read(teamRules().isEmpty() ? List.of() : files.data());
  }

  /** Where rules beyond the built-in ones read workloads' labels or annotations. */
  public List<MetadataRead> metadataReads() {
    return files.metadataReads();
  }

  public List<String> ruleNames() {
    return rules().stream().map(RuleInfo::name).toList();
  }

  /** Whether the two are sure to say the same about every manifest. */
  public boolean readsManifestsAs(RuleBook other) {
    return manifestPolicy().equals(other.manifestPolicy());
  }

  private List<Object> manifestPolicy() {
    List<RuleInfo> readers = rules().stream().filter(RuleInfo::onTemplates).toList();
    // The user's readers may draw on the data, and on whatever the user's other files declare.
    return readers.stream().allMatch(RuleInfo::builtIn)
        ? List.of(readers.stream().map(rule -> rule.name() + rule.file().text()).toList())
        : List.of(hash());
  }

  /** Equal for books of the same file names, texts, data and modes, wherever the files lie. */
  public String hash() {
    String hash = files.hash();
    if (!selection.removed.isEmpty()) {
      hash = Hashes.of(List.of(hash, selection.removed.toString()));
    }
    return selection.overrides.isEmpty()
        ? hash
        : Hashes.of(List.of(hash, selection.overrides.toString()));
  }
}
