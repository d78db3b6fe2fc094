package dev.berth.engine.constraint;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.RandomFleets;
import dev.berth.engine.kit.RunningFleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.Resources;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** Spoils valid plans at random. Timefold's streams and the verifier must name the same faults. */
class VerifierAgreementTest {
  private static final String WEIGHTS = "more than its weight";
  private static final String SKEW = "is too skewed";

  /** For each constraint, a pattern for what the verifier says when it is broken. */
  private static final Map<String, String> COMPLAINTS =
      Map.ofEntries(
          entry("eligibility", "that it may not use"),
          entry("frozen", "where it is frozen"),
          entry("replicas", "wrong number of replicas|wants no replica"),
          entry("spread", "reaches too (few|many) groups"),
          entry(
              "retention",
              "leaves its clusters|must be kept|has to stay|is fixed|only grow|that serve"),
          entry("bounds", "outside its bounds|is pinned"),
          entry("domain ceiling", "too many replicas in one"),
          entry("skew", SKEW),
          entry("weights", WEIGHTS),
          entry("capacity", "'s capacity is over by [^,]*$"),
          entry("retained", "which leaving does not free"),
          entry("group spread", "spans too few domains"),
          entry("beside", "without the group"),
          entry("gang", "is (started|stopped) in part"),
          entry("limits", "(?<!'s capacity) is over by"),
          entry("cost limits", "is overspent by"),
          entry("together", "is apart from a member"),
          entry("apart", "shares a .* with a member"),
          entry("open clusters", WEIGHTS + "|" + SKEW),
          entry("nodes", "is short of|without a node"));

  /** The verifier looks at all others only under a term that has all of the layout's clusters. */
  private static final Set<String> UNDER_ANY_TERM =
      Set.of(
          "eligibility",
          "frozen",
          "replicas",
          "spread",
          "bounds",
          "capacity",
          "retained",
          "group spread",
          "beside",
          "gang",
          "limits",
          "cost limits",
          "together",
          "apart",
          "nodes");

  @Example
  void everyConstraintIsCompared() {
    assertThat(Catalogue.ALL.stream().map(each -> each.name))
        .as("add the verifier's words for a new constraint to COMPLAINTS")
        .containsExactlyInAnyOrderElementsOf(COMPLAINTS.keySet());
  }

  @Property(tries = 400, seed = "16", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  @StatisticsReport(onFailureOnly = true)
  void bothFindTheSameBreaches(@ForAll long seed) {
    Random random = new Random(seed);
    Fleet fleet =
        seed % 4 == 0
            ? RunningFleets.scaled(RunningFleets.fleet(seed), seed)
            : RandomFleets.fleet(seed, 4, 8, 5);
    Scenario scenario =
        RandomFleets.withUserVerdicts(seed, seed % 4 == 1 ? withNodes(fleet) : fleet);
    Problem problem = new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS);
    Ledger ledger = new Ledger(problem);
    List<Item> open =
        problem.movable().stream().filter(item -> item.role() == Item.Role.OPEN).toList();
    for (Item item : open) {
      Layout before = ledger.lift(item);
      Layout found = new LayoutFinder(ledger).natural(item, LayoutRequest.QUICK);
      ledger.land(item, found == null ? before : found);
    }
    for (Item item : open) {
      for (int tries = 0; tries < 4; tries++) {
        Layout valid = ledger.lift(item);
        ledger.land(item, spoilt(ledger, item, valid, random));
        compare(
            ledger,
            item,
            open.stream()
                .filter(each -> each.equals(item) || random.nextBoolean() || each.gang() != null)
                .toList());
        ledger.lift(item);
        ledger.land(item, valid);
      }
    }
    Statistics.coverage(
        coverage ->
            Catalogue.ALL.forEach(
                each ->
                    coverage
                        .check(each.name)
                        .count(
                            count -> {
                              assertThat(count)
                                  .as("breaches of %s: give its verdict in RandomFleets", each.name)
                                  .isGreaterThanOrEqualTo(10);
                            })));
  }

  private static Fleet withNodes(Fleet fleet) {
    Node node =
        new Node("small", Map.of(), List.of(), Resources.parse("cpu=5, memory=20Gi, pods=9"));
    return Fleet.of(
        fleet.clusters().stream()
            .map(each -> each.toBuilder().nodes(List.of(node)).build())
            .toList(),
        fleet.workloads(),
        fleet.quotas());
  }

  /** A layout with some replicas or a copy elsewhere, under the term that suits it best. */
  private static Layout spoilt(Ledger ledger, Item item, Layout valid, Random random) {
    int[] clusters = IntStream.range(0, ledger.problem().clusterIndex().size()).toArray();
    int[] units =
        Arrays.stream(clusters).map(each -> valid.has(each) ? valid.unitsOn(each) : -1).toArray();
    int moved = item.units();
    if (valid.size() > 0 && random.nextInt(5) > 0) {
      int from = valid.clusters()[random.nextInt(valid.size())];
      moved = item.divided() ? 1 + random.nextInt(Math.max(1, units[from])) : moved;
      units[from] = item.divided() && units[from] > moved ? units[from] - moved : -1;
    }
    int to = random.nextInt(clusters.length);
    units[to] = moved + (item.divided() ? Math.max(0, units[to]) : 0);
    IntPredicate open = ledger.groups().openTo(item);
    Layout layout =
        IntStream.range(0, item.profile().terms().size())
            .mapToObj(term -> Layout.of(clusters, units, term))
            .min(
                Comparator.comparing((Layout each) -> new Eligibility().measure(item, each, open))
                    .thenComparing(each -> Catalogue.breach(item, each, open)))
            .orElseThrow();
    // Seats that ignore the other bindings are what overfills a node.
    Ledger alone = new Ledger(ledger.problem());
    return Objects.requireNonNullElse(alone.seat(item, layout), layout);
  }

  private static void compare(Ledger ledger, Item item, List<Item> entities) {
    Problem problem = ledger.problem();
    List<Proposal> plan =
        problem.items().stream()
            .map(
                each -> {
                  Layout layout = ledger.layout(each);
                  return new Proposal(
                      each.workload(),
                      problem.sharesOf(each, layout),
                      layout.placed(),
                      problem.seatingsOf(layout));
                })
            .toList();
    // To use all the room that there is, is an objective and no constraint.
    List<String> violations =
        Verifier.violations(problem.fleet(), problem.rulings(), plan).stream()
            .filter(each -> !each.contains("which has room"))
            .toList();
    Set<String> broken = ScoreAnalyser.breaches(ledger, entities).keySet();
    broken.forEach(Statistics::collect);
    String situation =
        "%s from %s on %s: %s against %s"
            .formatted(item, item.current(), ledger.layout(item), broken, violations);
    // The search asks more than the verifier: a split by weights uses only what every peer has.
    boolean stricter =
        item.groups().stream()
            .filter(Group::together)
            .flatMap(group -> group.members().stream())
            .anyMatch(Item::followsOpenClusters);
    if (stricter && broken.contains("together") && !says(violations, "together")) {
      return;
    }
    assertThat(broken.isEmpty()).as(situation).isEqualTo(violations.isEmpty());
    for (String name : COMPLAINTS.keySet()) {
      if (toldApart(name, item, broken)) {
        assertThat(broken.contains(name))
            .as("%s for %s", name, situation)
            .isEqualTo(says(violations, name));
      }
    }
  }

  private static boolean says(List<String> violations, String constraint) {
    return violations.stream().anyMatch(Pattern.compile(COMPLAINTS.get(constraint)).asPredicate());
  }

  /** False where the verifier's words do not show whether this very constraint is broken. */
  private static boolean toldApart(String name, Item item, Set<String> broken) {
    boolean ineligible = broken.contains("eligibility");
    boolean sameWords =
        name.equals("open clusters")
            || (broken.contains("open clusters") && Set.of("skew", "weights").contains(name));
    return !((!UNDER_ANY_TERM.contains(name) && (ineligible || item.profile().terms().size() > 1))
        || (sameWords && !broken.contains(name))
        || (name.equals("bounds") && ineligible && item.pinned())
        || (name.equals("eligibility") && item.workload().needs().scaledToZero()));
  }
}
