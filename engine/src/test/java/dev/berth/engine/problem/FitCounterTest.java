package dev.berth.engine.problem;

import static dev.berth.engine.kit.Fleets.cluster;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.NodeClaim;
import dev.berth.engine.model.Resources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FitCounterTest {
  private static final List<String> NAMES = List.of("cpu", "memory");
  private static final NodeClaim FAST = new NodeClaim(Map.of("disk", "fast"), List.of(), List.of());

  private static NodePool pool(int nodes, IntFunction<String> free, IntPredicate fast) {
    Cluster cluster =
        cluster("a", "cpu=1")
            .nodes(
                IntStream.range(0, nodes)
                    .mapToObj(
                        node ->
                            new Node(
                                "n" + node,
                                Map.of("disk", fast.test(node) ? "fast" : "slow"),
                                List.of(),
                                Resources.parse(free.apply(node))))
                    .toList())
            .build();
    return new NodePool(cluster, Resources.NONE, NAMES, List.of(FAST));
  }

  private static PodShape pod(
      int id, long millicores, long mebibytes, NodeClaim claim, boolean exclusive) {
    return new PodShape(
        id, new int[] {0, 1}, new long[] {millicores, mebibytes << 20}, claim, exclusive, false);
  }

  @Property(tries = 60, seed = "16")
  void countsAreThoseOfAPassOverEveryNode(@ForAll long seed) {
    Random random = new Random(seed);
    int variety = 1 + random.nextInt(12);
    NodePool pool =
        pool(
            1 + random.nextInt(90),
            node ->
                "cpu="
                    + (4 + random.nextInt(variety))
                    + ",memory="
                    + (16 + random.nextInt(variety))
                    + "Gi",
            node -> random.nextInt(9) > 0);
    NodeLedger ledger = new NodeLedger(0, pool);
    // Some of them share a tally's place.
    List<PodShape> shapes =
        IntStream.range(0, 8)
            .mapToObj(
                at ->
                    pod(
                        256 * at,
                        100 + random.nextInt(3000),
                        100 + random.nextInt(9000),
                        at % 3 == 0 ? FAST : NodeClaim.NONE,
                        at == 4))
            .toList();
    for (int step = 0; step < 300; step++) {
      PodShape shape = shapes.get(random.nextInt(shapes.size()));
      long[] free = ledger.snapshot();
      int[] roomy =
          IntStream.range(0, pool.size())
              .filter(
                  node ->
                      pool.acceptedKinds(shape)[pool.kindOf(node)] && shape.fit(free, 2 * node) > 0)
              .toArray();
      long fits = Arrays.stream(roomy).mapToLong(node -> shape.fit(free, 2 * node)).sum();
      long enough = random.nextBoolean() ? Amounts.UNLIMITED : 1 + random.nextInt(20);

      assertThat(ledger.fits(shape, enough)).isBetween(Math.min(fits, enough), fits);
      // The largest nodes are all of a small pool.
      boolean held = ledger.largestHold(shape, enough);
      assertThat(held).isEqualTo(fits >= enough && (held || pool.size() <= 16));

      List<NodeAssignment> seats = new ArrayList<>();
      ledger.seat(
          new Demand(shape.resources(), shape.amounts(), new PodShape[] {shape}, new int[] {1}),
          1,
          false,
          seats);
      assertThat(seats.stream().mapToInt(NodeAssignment::node).toArray())
          .containsExactly(Arrays.stream(roomy).limit(1).toArray());
      if (roomy.length > 0) {
        ledger.book(roomy[random.nextInt(roomy.length)], shape, 1);
      }
    }
  }

  @Test
  void nodesThatAreFullOrAlikeForTheShapeTakeFewSteps() {
    NodePool pool =
        pool(
            4000,
            node ->
                node < 1000
                    ? "cpu=" + (2000 + node) + "m,memory=10Mi"
                    : node < 2000
                        ? "cpu=" + (1001 + node) + "m,memory=20Mi"
                        : node < 3000
                            ? "cpu=10m,memory=" + node + "Mi"
                            : "cpu=" + (8000 + node % 1000) + "m,memory=32Gi",
            node -> true);
    FitCounter counter = new FitCounter(pool, pool.copyOfFree());
    PodShape shape = pod(0, 2000, 1024, NodeClaim.NONE, false);

    assertThat(counter.count(shape, pool.acceptedKinds(shape), Amounts.UNLIMITED)).isEqualTo(4000);
    assertThat(counter.steps()).isLessThan(50);
  }
}
