package dev.berth.adapters.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The desk's clock starts on a Thursday at midnight, UTC. */
class LoopClockTest {
  private static RuleBook rules;

  @TempDir Path folder;

  @BeforeAll
  static void compile(@TempDir Path own) throws IOException {
    Files.writeString(
        own.resolve("timed.drl"),
        """
        rule "nightly"
        when
            Now(!isDuring("Thu 02:00-03:00 Europe/Paris"))
            $w : Workload(name matches "night.*", !running)
        then verdicts.hold($w, "it waits for the night"); end

        rule "patient"
        when
            $now : Now()
            $w : Workload(name == "patient", !running, !$now.hasWaited(this, "10m"))
        then verdicts.hold($w, "it waits ten minutes"); end

        rule "closing"
        when
            Now(isAfter("2026-01-01T05:00:00Z"))
            $c : Cluster(name == "paris")
            $w : Workload(running)
        then verdicts.evict($w, $c, "paris has closed"); end
        """);
    rules = RuleLoader.load(List.of(own), List.of());
  }

  private Desk desk() {
    Desk desk = new Desk(folder, rules, ObjectStore.HISTORY, store -> store);
    desk.report(0);
    return desk;
  }

  @Test
  void heldWorkStartsWhenAWindowOpensAndNoneAfterItCloses() {
    try (Desk desk = desk()) {
      assertThat(desk.schedule("night-1", 1)).isEqualTo(Status.SUSPENDED);

      desk.passMinutes(59);
      assertThat(desk.settled("night-1").running()).isFalse();
      desk.passMinutes(1);
      assertThat(desk.settled("night-1").running()).isTrue();
      desk.passMinutes(60);
      assertThat(desk.schedule("night-2", 1)).isEqualTo(Status.SUSPENDED);
      desk.passMinutes(7 * 24 * 60 - 60);
      assertThat(desk.settled("night-2").running()).isTrue();
    }
  }

  @Test
  void rulesThatReplaceOthersFollowTheSameClock() {
    try (Desk desk = desk()) {
      desk.loop.use(rules).join();
      assertThat(desk.schedule("patient", 1)).isEqualTo(Status.SUSPENDED);

      desk.passMinutes(9);
      assertThat(desk.settled("patient").running()).isFalse();
      desk.passMinutes(1);
      assertThat(desk.settled("patient").running()).isTrue();
    }
  }

  @Test
  void settledWorkIsLookedAtAgainToo() {
    try (Desk desk = desk()) {
      desk.schedule("web", 1);
      desk.apply(Desk.cluster(10, 0).replace("paris", "ohio"));
      assertThat(desk.settled("web").clusters()).hasToString("[paris:1]");

      desk.passMinutes(5 * 60);
      assertThat(desk.settled("web").clusters()).hasToString("[ohio:1]");
    }
  }
}
