package dev.berth.engine.rules;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Now;
import dev.berth.engine.model.Team;
import dev.berth.engine.model.TeamTerms;
import dev.berth.engine.model.TeamUse;
import dev.berth.engine.needs.NeedsVerdicts;
import dev.berth.engine.rules.RuleSet.Role;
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
import java.util.HashSet;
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
  private final Program forFleets;
  private final Lazy<Program> all;
  private final Set<String> removed;
  private final SortedMap<String, RuleMode> overrides;
  private final FleetRules fleetRules;
  private final Lazy<Optional<Network>> templateRules;
  private final Lazy<Set<String>> teamRules;
  private final Lazy<RuleBook> sparing;
  private final Lazy<SortedMap<String, TeamTerms>> teams = new Lazy<>(this::readTeams);
  private final Lazy<Duration> halfLife = new Lazy<>(this::readHalfLife);
  private final Consumer<String> observer;
  private final InstantSource clock;

  private RuleBook(
      RuleSet files,
      Program forFleets,
      Lazy<Program> all,
      Set<String> removed,
      SortedMap<String, RuleMode> overrides) {
    this.overrides = overrides;
    this.files = files;
    this.forFleets = forFleets;
    this.all = all;
    this.removed = removed;
    this.fleetRules = new FleetRules(forFleets, removed, overrides);
    this.templateRules =
        new Lazy<>(
            () ->
                all.get().network(rule -> !rule.givesVerdicts() && !removed.contains(rule.name())));
    this.teamRules = new Lazy<>(() -> WholeFleetRules.onTeams(forFleets, removed));
    this.sparing = new Lazy<>(this::withoutAllButSparing);
    this.observer = rule -> {};
    this.clock = InstantSource.system();
  }

  private RuleBook(RuleBook book, RuleSet files, Consumer<String> observer, InstantSource clock) {
    this.files = files;
    this.forFleets = book.forFleets;
    this.all = book.all;
    this.removed = book.removed;
    this.overrides = book.overrides;
    this.fleetRules = book.fleetRules;
    this.templateRules = book.templateRules;
    this.teamRules = book.teamRules;
    this.sparing = book.sparing;
    this.observer = observer;
    this.clock = clock;
  }

  /** The packaged core and workload rules, compiled once for the JVM. */
  public static RuleBook builtIn() {
    return BUILT_IN.get();
  }

  /** Compiles what the cache lacks. The built-in workload rules wait until they are needed. */
  public static RuleBook compile(RuleSet files, RuleCache cache) {
    List<RuleProblem> clashes = files.clashes();
    if (!clashes.isEmpty()) {
      throw new RuleException(clashes);
    }
    return new RuleBook(
        files,
        Program.of(files.units(EnumSet.of(Role.CORE, Role.LIBRARY, Role.USER)), cache),
        new Lazy<>(() -> Program.of(files.units(EnumSet.allOf(Role.class)), cache)),
        Set.of(),
        Collections.emptySortedMap());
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
    return evaluate(fleet, now, teamFacts, Limits.of(fleet.workloads().size(), fleet));
  }

  Rulings evaluate(Fleet fleet, Now now, Limits limits) {
    return evaluate(fleet, now, teamsIn(fleet, team -> TeamUse.NONE), limits);
  }

  private Rulings evaluate(Fleet fleet, Now now, List<Team> teamFacts, Limits limits) {
    List<Object> context = new ArrayList<>(files.data());
    context.add(now);
    context.addAll(teamFacts);
    return fleetRules.evaluate(fleet, context, limits, observer);
  }

  /**
   * The teams of a part of a fleet, given the totals of each one's other workloads; none unless
   * some rule matches a team.
   */
  public List<Team> teamsIn(Fleet fleet, Function<String, TeamUse> unlisted) {
    return teamRules().isEmpty() ? List.of() : TeamTable.facts(fleet, teams(), unlisted);
  }

  /** The same book with only the rules on teams that say whom never to preempt. */
  public RuleBook onlySparing() {
    return new RuleBook(sparing.get(), files, observer, clock);
  }

  private RuleBook withoutAllButSparing() {
    Set<String> others = new HashSet<>(forFleets.rules().keySet());
    others.removeIf(
        name ->
            teamRules().contains(name)
                && WholeFleetRules.code(Objects.requireNonNull(forFleets.rules().get(name)))
                    .contains("neverPreempt"));
    return new RuleBook(files, forFleets, all, others, overrides);
  }

  /** Has the rules say, into {@code needs}, what each {@link Template} runs. */
  public void interpret(Collection<?> templates, NeedsVerdicts needs) {
    Program program = all.get();
    Consumer<String> beforeFiring =
        rule -> {
          needs.firing(rule, Objects.requireNonNull(program.rules().get(rule)).builtIn());
          observer.accept(rule);
        };
    templateRules
        .get()
        .ifPresent(
            network ->
                program.run(
                    Limits.forPairs(100L * templates.size()),
                    () ->
                        network.fire(
                            UnitParser.NEEDS,
                            needs,
                            List.of(files.data(), templates),
                            beforeFiring)));
  }

  /**
   * The same book with one rule taken away.
   *
   * @throws IllegalArgumentException if it has no such rule
   */
  public RuleBook without(String ruleName) {
    if (removed.contains(ruleName)
        || !(forFleets.rules().containsKey(ruleName) || all.get().rules().containsKey(ruleName))) {
      throw new IllegalArgumentException("there is no rule \"" + ruleName + "\"");
    }
    Set<String> fewer = new TreeSet<>(removed);
    fewer.add(ruleName);
    return new RuleBook(
        new RuleBook(files, forFleets, all, fewer, overrides), files, observer, clock);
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
    SortedMap<String, RuleMode> merged = new TreeMap<>(overrides);
    merged.putAll(modes);
    if (!forFleets.rules().keySet().containsAll(modes.keySet())) {
      List<String> known = ruleNames();
      for (String name : merged.keySet()) {
        if (!known.contains(name)) {
          String message = "--enforcement: there is no rule \"" + name + "\"";
          throw new RuleException(
              List.of(new RuleProblem("", 0, "", message + Spelling.hint(name, known))));
        }
      }
      var unused = RuleModes.unenforced(all.get(), merged);
    }
    return new RuleBook(
        new RuleBook(files, forFleets, all, removed, merged), files, observer, clock);
  }

  /** The same, leaving out the modes of rules that it does not have. */
  public RuleBook withModesOfItsOwn(Map<String, RuleMode> modes) {
    Map<String, RuleMode> own = new HashMap<>(modes);
    own.keySet().retainAll(forFleets.rules().keySet());
    return withModes(own);
  }

  public RuleMode mode(String ruleName) {
    return fleetRules.mode(ruleName);
  }

  /** The same rules with these data facts instead. */
  public RuleBook withData(List<Data> data) {
    return new RuleBook(this, files.withData(data), observer, clock);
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
    return new RuleBook(this, files, observer, other);
  }

  /** The files and data that it was made of. */
  public RuleSet files() {
    return files;
  }

  /** The same book, which gives the observer a rule's name, on another thread, at each firing. */
  public RuleBook observedBy(Consumer<String> observer) {
    return new RuleBook(this, files, observer, clock);
  }

  /** Every rule, file by file, the workload rules among them. */
  public List<RuleInfo> rules() {
    return all.get().rules().values().stream()
        .filter(rule -> !removed.contains(rule.name()))
        .toList();
  }

  /** The rules that may judge a part of a fleet otherwise than the whole, in file order. */
  public List<String> wholeFleetRules() {
    return WholeFleetRules.wholeFleet(forFleets, removed);
  }

  /** The rules that match a team, and so judge a workload by what others use. */
  public Set<String> teamRules() {
    return teamRules.get();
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
    return forFleets.shapes().stream()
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
    String hash =
        removed.isEmpty() ? files.hash() : Hashes.of(List.of(files.hash(), removed.toString()));
    return overrides.isEmpty() ? hash : Hashes.of(List.of(hash, overrides.toString()));
  }
}
