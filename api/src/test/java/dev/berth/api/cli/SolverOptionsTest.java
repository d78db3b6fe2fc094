package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class SolverOptionsTest {
  private static Duration limit(int bindings, String... arguments) {
    SolverOptions solver = CommandLine.populateCommand(new SolverOptions(), arguments);
    return solver.withTimeFor(bindings, solver.options()).timeLimit();
  }

  @Test
  void onlyTheDefaultLimitGrowsWithAVeryLargeFleet() {
    assertThat(limit(30_000)).hasSeconds(60);
    assertThat(limit(1_000_000)).hasSeconds(150);
    assertThat(limit(1_000_000, "--time-limit", "60s")).hasSeconds(60);
  }
}
