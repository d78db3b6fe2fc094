package dev.berth.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrainingTest {
  @Test
  void runsEachOfItsCommands(@TempDir Path scratch) throws IOException {
    Training.run(scratch);
    assertThat(scratch.resolve("bindings.json")).content().contains("web-deployment");
  }
}
