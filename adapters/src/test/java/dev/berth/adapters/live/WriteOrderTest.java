package dev.berth.adapters.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.loop.Store;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WriteOrderTest {
  private static final List<String> CLUSTERS = List.of("a", "b", "c", "d");

  /** Each replica takes one CPU. The counts are by cluster. */
  private static Store.Write write(
      String name, int priority, int[] before, int[] after, Object... groups) {
    Workload workload =
        Workload.builder(new WorkloadId("shop", name), new ResourceType("apps/v1", "Deployment"))
            .needs(new Needs(1, Requirements.of(Resources.parse("cpu=1")), List.of()))
            .priority(priority)
            .clusters(shares(before))
            .build();
    return new Store.Write(
        Decision.builder(workload, Status.PLACED).clusters(shares(after)).build(),
        1,
        List.of(),
        List.of(groups),
        null,
        List.of(),
        List.of());
  }

  private static int[] on(int... counts) {
    return counts;
  }

  private static List<Share> shares(int[] counts) {
    return IntStream.range(0, counts.length)
        .filter(at -> counts[at] > 0)
        .mapToObj(at -> new Share(CLUSTERS.get(at), counts[at]))
        .toList();
  }

  private static Cluster cluster(String name, int free) {
    return Cluster.builder(name)
        .capacityKnown(true)
        .allocatable(Resources.parse("pods=1000,cpu=" + free))
        .build();
  }

  private static List<String> order(int free, Store.Write... writes) {
    return WriteOrder.of(
            List.of(writes), CLUSTERS.stream().map(each -> cluster(each, free)).toList())
        .stream()
        .flatMap(List::stream)
        .flatMap(chain -> chain.steps.stream())
        .map(
            step ->
                step.write().decision().workload().id().name() + (step.leaving() ? " leaves" : ""))
        .toList();
  }

  @Test
  void higherPrioritiesGoFirstButAfterWhatMakesTheirRoom() {
    assertThat(
            order(
                0,
                write("low", 0, on(), on(0, 1)),
                write("high", 9, on(), on(1)),
                write("shrinks", 0, on(3), on(1))))
        .containsExactly("shrinks", "high", "low");
  }

  @Test
  void twoThatTradePlacesAreWrittenOnceEachIfThereIsRoom() {
    Store.Write one = write("one", 1, on(2, 0), on(0, 2));
    Store.Write other = write("other", 0, on(0, 2), on(2, 0));

    assertThat(order(2, one, other)).containsExactlyInAnyOrder("one", "other");
    assertThat(order(1, one, other)).containsExactly("other leaves", "one", "other");
  }

  @Test
  void membersThatKeepApartNeverMeetHoweverMuchRoomThereIs() {
    assertThat(
            order(
                100,
                write("one", 1, on(1, 0), on(0, 1), "twins"),
                write("other", 0, on(0, 1), on(1, 0), "twins")))
        .containsExactly("other leaves", "one", "other");
  }

  @Test
  void noPrefixOfARandomBatchOverfillsACluster() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<Store.Write> writes = new ArrayList<>();
      for (int at = random.nextInt(2, 9); at > 0; at--) {
        writes.add(
            write(
                "app-" + at,
                random.nextInt(3),
                random.ints(CLUSTERS.size(), -3, 4).toArray(),
                random.ints(CLUSTERS.size(), -3, 4).toArray(),
                random.nextInt(3) == 0 ? new Object[] {random.nextInt(2)} : new Object[0]));
      }
      checkPrefixes(writes, random.nextInt(3), "seed " + seed);
    }
  }

  private static void checkPrefixes(List<Store.Write> writes, int slack, String title) {
    Map<String, Integer> room = new HashMap<>();
    List<Cluster> clusters = new ArrayList<>();
    for (String name : CLUSTERS) {
      int before = writes.stream().mapToInt(each -> before(each, name)).sum();
      int after = writes.stream().mapToInt(each -> after(each, name)).sum();
      room.put(name, Math.max(before, after) + slack);
      clusters.add(cluster(name, room.get(name) - before));
    }
    List<List<WriteOrder.Chain>> rounds = WriteOrder.of(writes, clusters);
    for (String name : CLUSTERS) {
      Map<Store.Write, Integer> held = new HashMap<>();
      writes.forEach(each -> held.put(each, before(each, name)));
      for (List<WriteOrder.Chain> round : rounds) {
        // The chains of a round run side by side, so each may be cut off at its worst.
        int worst = held.values().stream().mapToInt(Integer::intValue).sum();
        for (WriteOrder.Chain chain : round) {
          int rise = 0;
          int peak = 0;
          for (WriteOrder.Step step : chain.steps) {
            int after = after(step.write(), name);
            int now = step.leaving() ? Math.min(after, before(step.write(), name)) : after;
            rise += now - held.put(step.write(), now);
            peak = Math.max(peak, rise);
          }
          worst += peak;
        }
        assertThat(worst).as(title + ", cluster " + name).isLessThanOrEqualTo(room.get(name));
      }
      assertThat(writes).as(title).allMatch(each -> held.get(each) == after(each, name));
    }
  }

  private static int before(Store.Write write, String cluster) {
    return count(write.decision().workload().clusters(), cluster);
  }

  private static int after(Store.Write write, String cluster) {
    return count(write.decision().clusters(), cluster);
  }

  private static int count(List<Share> shares, String cluster) {
    return shares.stream()
        .filter(each -> each.cluster().equals(cluster))
        .mapToInt(Share::replicas)
        .sum();
  }
}
