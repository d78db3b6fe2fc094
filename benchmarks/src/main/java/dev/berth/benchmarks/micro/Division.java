package dev.berth.benchmarks.micro;

import dev.berth.engine.layout.Webster;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Webster's split over 100 weighted clusters, whose cost must not follow the replica count. */
@State(Scope.Thread)
public class Division {
  @Param({"20", "20000", "2000000000"})
  public int replicas;

  private final long[] weights = new SplittableRandom(1).longs(100, 1, 10_000).toArray();
  private final int[] names = IntStream.range(0, weights.length).toArray();

  @Benchmark
  public int[] split() {
    return Webster.split(replicas, weights, names, false);
  }
}
