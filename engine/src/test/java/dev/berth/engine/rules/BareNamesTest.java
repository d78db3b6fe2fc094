package dev.berth.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BareNamesTest {
  private static final String RULES =
      """
      rule "own"
      when
          $web : Workload(name == "web")
      then
          verdicts.pin($web, "own: %s", $web.name());
          verdicts.apart($web, "all", CLUSTER, "group: %s", $web.name());
      end

      rule "pair"
      when
          $web   : Workload(name == "web")
          $other : Workload(name != "web")
      then
          verdicts.pin($web, "values: %s, in %s of namespace %s", $other.name(), $other.namespace(), $other.namespace());
          verdicts.pin($web, "joined: " + $other.name() + ".");
          verdicts.pin($web, "literal: train beside %s", $other);
      end

      rule "collected"
      when
          $web : Workload(name == "web")
          accumulate($other : Workload(name == "train"); $names : collectList($other.name()))
      then
          verdicts.pin($web, "collected: %s", $names);
      end

      rule "room"
      when
          $train   : Workload(name == "train")
          $cluster : Cluster()
      then
          verdicts.reserve($cluster, "cpu=1", "room: %s", $train.name());
      end
      """;

  @Test
  void aNameGetsItsNamespaceOnlyWhereAnotherNamespaceMayReadIt() {
    Workload web = Books.workload("web", Map.of());
    Workload train = Workload.builder(new WorkloadId("ml", "train"), Books.DEPLOYMENT).build();
    Rulings rulings =
        Books.of(RULES)
            .evaluate(
                Fleet.of(
                    List.of(Books.cluster("a", Map.of())),
                    List.of(web, train, Books.workload("db", Map.of())),
                    List.of()));

    assertThat(
            Stream.concat(rulings.on(web).stream(), rulings.fleetWide(Verdict.class).stream())
                .map(each -> each.reason().text()))
        .containsExactlyInAnyOrder(
            "own: web",
            "group: shop/web",
            "values: db, in shop of namespace shop",
            "values: ml/train, in namespace ml of namespace ml",
            "joined: db.",
            "joined: ml/train.",
            "literal: train beside shop/db",
            "literal: train beside ml/train",
            "collected: [ml/train]",
            "room: ml/train");
  }
}
