package dev.berth.benchmarks.micro;

import dev.berth.engine.verdict.Rulings;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The built-in rules on a whole fleet. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class RuleEvaluation {
  @Param({"1x100", "3000x100"})
  public String size;

  private Planted planted;

  @Setup
  public void generate() throws IOException {
    planted = Planted.named(size);
  }

  @Benchmark
  public Rulings evaluate() {
    return planted.rules().evaluate(planted.fleet());
  }
}
