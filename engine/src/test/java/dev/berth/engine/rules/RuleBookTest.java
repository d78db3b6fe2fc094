package dev.berth.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Now;
import dev.berth.engine.model.Team;
import dev.berth.engine.model.TeamUse;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.NeedsVerdicts;
import dev.berth.engine.needs.Template;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RuleBookTest {
  private static final String RESIDENCY =
      """
      rule "stay-in-eu"
      when
          $workload : Workload(labels["data-residency"] == "eu")
          $cluster  : Cluster(labels["jurisdiction"] != "eu")
      then
          verdicts.deny($workload, $cluster, "not on %s", $cluster);
      end
      """;
  private static final Workload BILLING = Books.workload("billing", Map.of("data-residency", "eu"));
  private static final Fleet FLEET =
      Fleet.of(
          List.of(
              Books.cluster("paris", Map.of("jurisdiction", "eu")),
              Books.cluster("ohio", Map.of("jurisdiction", "us")),
              Books.cluster("lab", Map.of())),
          List.of(BILLING, Books.workload("web", Map.of())),
          List.of());

  static Stream<String> waysToSaveAFile() {
    return Stream.of(
        RESIDENCY,
        RESIDENCY.strip(),
        RESIDENCY.replace("  ", "\u00a0 "),
        "\uFEFF" + RESIDENCY.replace("\n", "\r\n"),
        """
        package com.acme.policy;
        import dev.berth.engine.model.*;
        import dev.berth.engine.model.Cluster;
        global dev.berth.engine.verdict.Verdicts verdicts;
        """
            + RESIDENCY,
        "dialect \"mvel\"\n" + RESIDENCY);
  }

  @ParameterizedTest
  @MethodSource("waysToSaveAFile")
  void aFileWorksWithOrWithoutAHeader(String text) {
    Rulings rulings = Books.of(text).evaluate(FLEET);

    assertThat(Books.reasons(rulings, BILLING)).containsExactly("not on lab", "not on ohio");
    assertThat(rulings.on(BILLING))
        .allMatch(
            verdict -> verdict.reason().rule().equals("stay-in-eu") && !verdict.reason().builtIn());
    assertThat(rulings.on(FLEET.workloads().get(1))).isEmpty();
  }

  @Test
  void builtInRulesSayThatTheyAreBuiltIn() {
    Workload urgent = BILLING.toBuilder().priority(7).build();
    Fleet fleet = Fleet.of(FLEET.clusters(), List.of(urgent), List.of());

    assertThat(RuleBook.builtIn().evaluate(fleet).on(urgent))
        .containsExactly(
            new Verdict.Priority(
                7, new Reason("schedule-priority", true, "its schedulePriority", List.of())));
    assertThat(RuleBook.builtIn().without("schedule-priority").evaluate(fleet).on(urgent))
        .isEmpty();
  }

  @Test
  void filesShareFunctionsAndDeclaredTypes() {
    RuleBook book =
        Books.of(
            """
            package com.acme.common;
            declare Sensitive
                workload : Workload
            end
            function boolean abroad(Cluster cluster) { return !"eu".equals(cluster.labels().get("jurisdiction")); }
            rule "mark" when $w : Workload(labels["data-residency"] == "eu") then insert(new Sensitive($w)); end
            """,
            """
            import com.acme.common.Sensitive;
            rule "keep" when Sensitive($w : workload) $c : Cluster(abroad(this)) then verdicts.deny($w, $c, "%s", $c); end
            """);

    assertThat(Books.reasons(book.evaluate(FLEET), BILLING)).containsExactly("lab", "ohio");
  }

  @Test
  void oneFileMayReadBothManifestsAndTheNeedsOfWorkloads() {
    RuleBook book =
        Books.of(
            """
            rule "read" when $t : Template(kind == "Widget") then needs.replicas($t, 3, Pod.empty()); end
            rule "judge" when $w : Workload(needs.replicas == 0) then verdicts.hold($w, "idle"); end
            rule "always" when then verdicts.level("cpu", 1, "even"); end
            """);
    Template widget = new Template(Map.of("kind", "Widget"));
    NeedsVerdicts needs = new NeedsVerdicts();

    book.interpret(List.of(widget), needs);

    assertThat(needs.of(widget).replicas()).isEqualTo(3);
    assertThat(Books.reasons(book.evaluate(FLEET), BILLING)).containsExactly("idle");
  }

  @Test
  void theSparingRulesAreFoundThroughFunctionsAndSayNoMoreThanAllRules() {
    String sparing =
        """
        import dev.berth.engine.verdict.Verdicts;
        function void spare(Verdicts to, Workload workload) { to.neverPreempt(workload, "by function"); }
        rule "direct" when Team() $w : Workload() then verdicts.neverPreempt($w, "direct"); end
        rule "handed-on" when Team() $w : Workload() then spare(verdicts, $w); end
        rule "other" when Team() $w : Workload() then verdicts.pin($w, "no neverPreempt()"); end
        """;
    assertThat(spared(Books.of(sparing))).containsExactly("by function", "direct");

    String deleting = "rule \"deletes\" salience 9 when $w : Workload() then delete($w); end";
    assertThat(spared(Books.of(sparing + deleting))).isEmpty();
  }

  private static List<String> spared(RuleBook book) {
    List<Team> teams = book.teamsIn(FLEET, team -> TeamUse.NONE);
    return Books.reasons(book.evaluateSparing(FLEET, new Now(book.now()), teams), BILLING);
  }
}
