package dev.berth.engine;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.spread;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.plan.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spreads whose choices are far too many to try one by one. */
class AwkwardSpreadTest {
  /** Clusters of 2 cpu, in these zones, and replicas of 1 cpu that may use so many zones. */
  private static Scenario scenario(List<List<String>> zones, int replicas, int mostZones) {
    List<Object> objects = new ArrayList<>();
    zones.forEach(own -> objects.add(cluster("c" + objects.size(), "cpu=2").zones(own)));
    objects.add(
        workload(
            "web",
            replicas,
            "cpu=1",
            placement(
                Strategy.DYNAMIC,
                spread(Topology.ZONE, 1, mostZones),
                spread(Topology.CLUSTER, 1, zones.size()))));
    return Scenario.of(objects.toArray());
  }

  private static List<List<String>> fourZonesEach(int clusters) {
    return IntStream.range(0, clusters)
        .mapToObj(at -> List.of("n" + at, "e" + at, "s" + at, "w" + at))
        .toList();
  }

  private static List<List<String>> overlapping(long seed, int clusters, int zones) {
    Random random = new Random(seed);
    return IntStream.range(0, clusters)
        .mapToObj(at -> random.ints(0, zones).distinct().limit(3).mapToObj(z -> "z" + z).toList())
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"60, PLACED, 30", "61, PENDING, 0"})
  void eachClusterCountsForOneOfItsZones(int replicas, Status status, int clusters) {
    var decision = scenario(fourZonesEach(40), replicas, 30).decision("web");

    assertThat(decision.status()).isEqualTo(status);
    assertThat(decision.clusters()).hasSize(clusters);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void aSmallFleetIsFilledExactlyWhenSomeZonesCoverIt(long seed) {
    List<List<String>> zones = overlapping(seed, 14, 10);
    int fewest =
        IntStream.range(0, 1 << 10)
            .filter(
                kept ->
                    zones.stream()
                        .allMatch(
                            own ->
                                own.stream()
                                    .anyMatch(zone -> (kept >> (zone.charAt(1) - '0') & 1) == 1)))
            .map(Integer::bitCount)
            .min()
            .orElseThrow();

    assertThat(scenario(zones, 28, fewest).decision("web").status()).isEqualTo(Status.PLACED);
    assertThat(scenario(zones, 28, fewest - 1).decision("web").status()).isEqualTo(Status.PENDING);
  }

  @Test
  void aCoverThatIsHardToFindIsNotCalledImpossible() {
    // Every cluster lies in one of the twenty zones p0 to p19, so a valid layout exists.
    List<List<String>> zones = new ArrayList<>();
    for (List<String> own : overlapping(7, 80, 30)) {
      zones.add(List.of(own.get(0), own.get(1), "p" + zones.size() % 20));
    }

    Plan plan = scenario(zones, 160, 20).plan();

    assertThat(plan.verified()).isTrue();
    assertThat(plan.tiers().get(0).bound()).isEqualTo(1);
  }

  @Test
  void aStopReachesTheStartWhichStillPlacesWhatIsEasy() {
    Progress stopped =
        new Progress() {
          @Override
          public boolean stopRequested() {
            return true;
          }
        };

    Plan plan =
        scenario(fourZonesEach(40), 60, 30).plan(PlanOptions.defaults().withProgress(stopped));

    assertThat(plan.ending()).isEqualTo(Ending.INTERRUPTED);
    assertThat(plan.tiers().get(0).placed()).isEqualTo(1);
  }

  @Test
  void anAbandonedPlanEndsBeforeItsStartIsComplete() {
    Progress abandoned =
        new Progress() {
          @Override
          public void improved(int placed, int total) {
            throw new AssertionError("the start ran to its end");
          }

          @Override
          public boolean abandoned() {
            return true;
          }
        };
    Scenario scenario = scenario(fourZonesEach(4), 2, 2);

    assertThatThrownBy(() -> scenario.plan(PlanOptions.defaults().withProgress(abandoned)))
        .isInstanceOf(CancellationException.class);
  }
}
