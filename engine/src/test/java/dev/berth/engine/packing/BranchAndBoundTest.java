package dev.berth.engine.packing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.packing.Packing.Option;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BranchAndBoundTest {
  @Test
  void pricesStrikeOutNoSolution() {
    int solvable = 0;
    for (int seed = 0; seed < 300; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Packing packing =
          new Packing(
              random.longs(4, 8, 24).toArray(),
              Stream.generate(() -> Stream.generate(() -> option(random)).limit(3).toList())
                  .limit(7)
                  .toList());
      int[] seen = {0};

      assertThat(
              new BranchAndBound(packing, taken -> ++seen[0] < 0, Long.MAX_VALUE, () -> false)
                  .exhaust())
          .isTrue();
      assertThat(seen[0]).as("seed %s", seed).isEqualTo(solutions(packing, 0, packing.room()));
      solvable += Integer.signum(seen[0]);
    }
    assertThat(solvable).isBetween(30, 270);
  }

  @Test
  void runningOutOfStepsProvesNothing() {
    List<Option> either =
        List.of(
            new Option(new int[] {0}, new long[] {2}), new Option(new int[] {1}, new long[] {2}));
    Packing odd = new Packing(new long[] {9, 9}, Collections.nCopies(9, either));

    assertThat(new BranchAndBound(odd, taken -> true, 10, () -> false).exhaust()).isFalse();
    assertThat(new BranchAndBound(odd, taken -> true, Long.MAX_VALUE, () -> false).exhaust())
        .isTrue();
  }

  private static Option option(SplittableRandom random) {
    return new Option(
        new int[] {random.nextInt(2), 2 + random.nextInt(2)}, random.longs(2, 1, 9).toArray());
  }

  private static int solutions(Packing packing, int choice, long[] left) {
    if (choice == packing.choices().size()) {
      return 1;
    }
    int count = 0;
    for (Option option : packing.choices().get(choice)) {
      if (option.fits(left)) {
        long[] rest = left.clone();
        option.take(rest, 1);
        count += solutions(packing, choice + 1, rest);
      }
    }
    return count;
  }
}
