package dev.berth.engine.layout;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Strategy;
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
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A constraint that only measures is kept by the layouts that are found. */
class RetrySearchTest {
  /** The catalogue and one more constraint, for which a waiver stands in as the verdict. */
  private record Extended(ToLongFunction<Layout> measure) implements Constraints {
    @Override
    public boolean prune(Verdict verdict, Profile.Pruning pruning) {
      return !(verdict instanceof Verdict.Waive) && Catalogue.CONSTRAINTS.prune(verdict, pruning);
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

  private LayoutFinder finder;
  private Item item;

  /** Forty clusters, and thirty replicas. */
  private @Nullable Layout find(Placement.Builder placement, ToLongFunction<Layout> measure) {
    List<Object> objects = new ArrayList<>(List.of(workload("web", 30, "cpu=1", placement)));
    IntStream.range(10, 50).forEach(index -> objects.add(cluster("c" + index, "cpu=99")));
    Scenario scenario = Scenario.of(objects.toArray());
    scenario.rule("trial").overcommit(scenario.workload("web"), "on trial");
    Ledger ledger =
        new Ledger(new Problem(scenario.fleet(), scenario.rulings(), new Extended(measure)));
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

  @Test
  void givingUpIsNoProof() {
    assertThat(find(dynamic(), each -> 1)).isNull();
    assertThat(finder.provesImpossible(item)).isFalse();
  }
}
