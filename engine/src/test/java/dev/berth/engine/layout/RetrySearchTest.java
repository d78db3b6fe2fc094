package dev.berth.engine.layout;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.explain.Decisions;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.problem.Constraints;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Profile;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.problem.UnenforcedRule;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A constraint that only measures is kept by the layouts that are found. */
class RetrySearchTest {
  /** The catalogue and one more constraint, for which a minimum stands in as the verdict. */
  private record Extended(ToLongFunction<Layout> measure) implements Constraints {
    @Override
    public boolean prune(Verdict verdict, Profile.Pruning pruning) {
      return !(verdict instanceof Verdict.Partial) && Catalogue.CONSTRAINTS.prune(verdict, pruning);
    }

    @Override
    public void addRows(Supply.RowBuilder rows, List<Item> items, Rulings rulings) {
      Catalogue.CONSTRAINTS.addRows(rows, items, rulings);
    }

    @Override
    public boolean allow(Item item, Layout layout, IntPredicate open) {
      return measure.applyAsLong(layout) == 0 && Catalogue.CONSTRAINTS.allow(item, layout, open);
    }

    @Override
    public long unprunedBreach(Item item, Layout layout, IntPredicate open) {
      return measure.applyAsLong(layout);
    }

    @Override
    public long ownBreach(UnenforcedRule rule, Item item, Layout layout) {
      return Catalogue.CONSTRAINTS.ownBreach(rule, item, layout);
    }

    @Override
    public long sharedBreach(
        UnenforcedRule rule, Ledger ledger, Item item, Layout layout, double rate) {
      return Catalogue.CONSTRAINTS.sharedBreach(rule, ledger, item, layout, rate);
    }

    @Override
    public @Nullable Layout admit(Ledger ledger, Item item, Layout layout) {
      return Catalogue.CONSTRAINTS.admit(ledger, item, layout);
    }
  }

  private Ledger ledger;
  private LayoutFinder finder;
  private Item item;

  /** Forty clusters, and thirty replicas. */
  private @Nullable Layout find(Placement.Builder placement, ToLongFunction<Layout> measure) {
    return find(30, Collections.nCopies(40, 99), placement, measure);
  }

  private @Nullable Layout find(
      int replicas,
      List<Integer> rooms,
      Placement.Builder placement,
      ToLongFunction<Layout> measure) {
    List<Object> objects = new ArrayList<>(List.of(workload("web", replicas, "cpu=1", placement)));
    IntStream.range(0, rooms.size())
        .forEach(at -> objects.add(cluster("c" + (10 + at), "cpu=" + rooms.get(at))));
    Scenario scenario = Scenario.of(objects.toArray());
    scenario.rule("trial").allowPartial(scenario.workload("web"), replicas, "on trial");
    ledger = new Ledger(new Problem(scenario.fleet(), scenario.rulings(), new Extended(measure)));
    item = ledger.problem().movable().get(0);
    ledger.lift(item);
    finder = new LayoutFinder(ledger);
    return finder.natural(item, LayoutRequest.QUICK);
  }

  private static ToLongFunction<Layout> counts(IntPredicate wrong) {
    return layout -> Arrays.stream(layout.units()).filter(wrong).count();
  }

  @Test
  void replicasGatherOnFewerClusters() {
    Layout layout = Objects.requireNonNull(find(dynamic(), counts(units -> units < 7)));
    assertThat(layout.total()).isEqualTo(30);
    assertThat(Arrays.stream(layout.units())).allMatch(units -> units >= 7);
  }

  @Test
  void replicasSpillOntoMoreClusters() {
    Layout layout =
        Objects.requireNonNull(
            find(
                placement(Strategy.AGGREGATED),
                each -> Arrays.stream(each.units()).map(units -> Math.max(0, units - 4)).sum()));
    assertThat(layout.total()).isEqualTo(30);
    assertThat(Arrays.stream(layout.units())).allMatch(units -> units <= 4);
  }

  @Test
  void theOnlyClusterThatPassesIsFound() {
    Layout layout =
        find(oneCluster(), each -> Arrays.stream(each.clusters()).filter(at -> at != 33).count());
    assertThat(Objects.requireNonNull(layout).clusters()).containsExactly(33);
    assertThat(item.fitsOneCluster()).isFalse();
  }

  @Test
  void aDuplicateKeepsEveryClusterThatPasses() {
    Layout layout =
        find(
            placement(Strategy.DUPLICATED),
            each -> Arrays.stream(each.clusters()).filter(at -> at % 2 == 1).count());
    assertThat(Objects.requireNonNull(layout).size()).isEqualTo(20);
  }

  @Property(seed = "1", tries = 60)
  void replicasInWholeSlicesAreFoundWheneverTheyFit(
      @ForAll @Size(min = 2, max = 12) List<@IntRange(min = 1, max = 200) Integer> rooms,
      @ForAll @IntRange(min = 2, max = 16) int slice,
      @ForAll @IntRange(min = -2, max = 1) int beyond) {
    int most = rooms.stream().mapToInt(room -> room / slice).sum();
    int slices = Math.max(1, most + beyond);
    Layout layout = find(slices * slice, rooms, dynamic(), counts(units -> units % slice != 0));
    assertThat(layout == null ? 0 : layout.total()).isEqualTo(slices <= most ? slices * slice : 0);
  }

  @Test
  void powersOfTwoAreFound() {
    List<Integer> rooms = List.of(300, 200, 130, 70, 40);
    Layout layout = find(353, rooms, dynamic(), counts(units -> Integer.bitCount(units) > 1));
    assertThat(Objects.requireNonNull(layout).total()).isEqualTo(353);
  }

  @Test
  void roomThatIsOfNoUseNamesTheRule() {
    assertThat(find(32, List.of(15, 20), dynamic(), counts(units -> units % 16 != 0))).isNull();
    ledger.land(item, item.current());

    Decision decision = new Decisions(ledger).ofSome(List.of(item)).get(0);
    assertThat(decision.rule()).isEqualTo("trial");
    assertThat(decision.reason())
        .startsWith("2 of 2 eligible clusters have room, but no layout of 32 replicas was found");
  }

  @Test
  void slicesStayNearTheSplitByFreeRoom() {
    List<Integer> rooms = List.of(620, 520, 420, 380, 330, 280, 230, 260);
    Layout layout = find(912, rooms, dynamic(), counts(units -> units % 16 != 0));
    for (int at = 0; at < rooms.size(); at++) {
      assertThat(Objects.requireNonNull(layout).unitsOn(at))
          .isCloseTo(912 * rooms.get(at) / 3_040, within(16));
    }
  }

  @Test
  void givingUpIsNoProof() {
    assertThat(find(dynamic(), each -> 1)).isNull();
    assertThat(finder.provesImpossible(item)).isFalse();
  }
}
