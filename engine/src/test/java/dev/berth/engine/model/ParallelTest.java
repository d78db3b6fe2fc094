package dev.berth.engine.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 700, 701, 20_001})
  void slicesHoldEachItemOnceAndInOrder(int count) {
    List<Integer> items = IntStream.range(0, count).boxed().toList();
    List<List<Integer>> slices = Parallel.inSlices(items, 700, List::copyOf);
    assertThat(slices).hasSize((count + 699) / 700);
    assertThat(slices.stream().flatMap(List::stream).toList()).isEqualTo(items);
  }
}
