package dev.berth.engine.layout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.TemplateFacts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebsterTest {
  private static int[] names(int count) {
    return IntStream.range(0, count).toArray();
  }

  @Property(seed = "1", tries = 300)
  void equalsHandingOutSeatsOneByOne(
      @ForAll @Size(min = 1, max = 8) List<@LongRange(min = 1, max = 12) Long> parties,
      @ForAll @IntRange(max = 400) int total,
      @ForAll boolean lastNameWins) {
    long[] weights = parties.stream().mapToLong(Long::longValue).toArray();
    int[] seats = new int[weights.length];
    Comparator<Integer> claim =
        Comparator.<Integer>comparingDouble(party -> -weights[party] / (2.0 * seats[party] + 1))
            .thenComparing(party -> seats[party])
            .thenComparing(party -> lastNameWins ? -party : party);
    for (int seat = 0; seat < total; seat++) {
      seats[IntStream.range(0, seats.length).boxed().min(claim).orElseThrow()]++;
    }

    assertThat(Webster.split(total, weights, names(seats.length), lastNameWins))
        .containsExactly(seats);
  }

  @Test
  void twoBillionSeatsAreSplitExactly() {
    assertThat(Webster.split(2_000_000_000, new long[] {1, 1, 2}, names(3), false))
        .containsExactly(500_000_000, 500_000_000, 1_000_000_000);
    assertThat(Webster.split(Integer.MAX_VALUE, new long[] {Long.MAX_VALUE, 1}, names(2), false))
        .containsExactly(Integer.MAX_VALUE, 0);
  }

  @Test
  void floorsAndCapsHold() {
    long[] weights = {100, 10, 1};
    assertThat(
            Webster.split(
                1000, weights, names(3), new int[] {0, 0, 50}, new int[] {700, 999, 999}, false))
        .containsExactly(700, 250, 50);
    assertThat(Webster.split(10, weights, names(3), new int[3], new int[] {3, 3, 3}, false))
        .isNull();
  }

  @ParameterizedTest
  @CsvSource({"'', false", "a, false", "b, true"})
  void theUidsHashBreaksTies(String uid, boolean lastNameWins) {
    assertThat(Webster.lastNameWins(uid)).isEqualTo(lastNameWins);
  }

  @Test
  void manifestsWithNoUidShareOutTheirRemainders() {
    List<Object> objects =
        new ArrayList<>(List.of(Fleets.cluster("a", "cpu=999"), Fleets.cluster("b", "cpu=999")));
    TemplateFacts manifest = new TemplateFacts(true, List.of(), Map.of(), List.of(), "", "");
    for (int i = 0; i < 100; i++) {
      objects.add(
          Fleets.workload("shard-" + 2 * i, 1, "cpu=1", Fleets.placement(Strategy.WEIGHTED))
              .template(manifest));
    }
    assertThat(Scenario.of(objects.toArray()).plan().clusters().get(0).after().amount("cpu"))
        .isBetween(40.0, 60.0);
  }
}
