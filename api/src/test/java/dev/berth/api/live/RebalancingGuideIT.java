package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.clusters;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import dev.berth.api.cli.Markdown;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The last step of docs/rebalancing.md, with the commands that the page gives. */
class RebalancingGuideIT {
  private final Plane plane = Plane.empty();

  @TempDir Path home;

  @Test
  void aClusterIsDrainedAndTheDrainUndone() throws IOException {
    plane.namespace("guide");
    plane.cluster("virginia", 10, "");
    plane.cluster("dublin", 10, "");
    Bound web =
        new Bound(plane, "guide", "web").settled(4, BY_ROOM, "[{name: virginia, replicas: 4}]");
    List<String> scripts =
        Markdown.blocks("rebalancing.md").stream()
            .filter(block -> block.language().equals("sh"))
            .map(Markdown.Block::text)
            .toList();
    assertThat(scripts).hasSize(2);

    try (Controllers controllers = new Controllers(plane)) {
      web.await(each -> !each.at("/status/aggregatedStatus").isEmpty());
      scripts.get(0).lines().forEach(this::run);
      assertThat(clusters(web.get())).isEqualTo("dublin:4");

      scripts.get(1).lines().forEach(this::run);
      assertThat(clusters(web.get())).isEqualTo("virginia:4");
      Plane.eventually(
          () ->
              assertThat(controllers.history)
                  .containsExactly(
                      "+web virginia",
                      "+web dublin",
                      "-web virginia",
                      "+web virginia",
                      "-web dublin"));
    }
  }

  private void run(String command) {
    Object[] arguments = Stream.of(command.split(" ", -1)).skip(1).map(this::located).toArray();
    if (command.startsWith("kubectl ")) {
      plane.kubectl(arguments);
    } else {
      Cli run = Cli.runWithInput("yes\n", arguments);
      assertThat(run.exitCode()).as("%s%n%s", command, run.err()).isZero();
    }
  }

  private Object located(String word) {
    if (word.equals("karmada.config")) {
      return plane.adminConfig;
    }
    return word.endsWith(".json") ? home.resolve(word) : word.replace("'", "");
  }
}
