package dev.berth.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Now;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunawayTest {
  private static final Now NOW = new Now(Instant.EPOCH);
  private static final Limits TIGHT =
      new Limits(Duration.ofSeconds(30), Duration.ofMillis(100), 1L << 29, 50_000);
  private static final String HONEST =
      "rule \"honest\" when $w : Workload() $c : Cluster() then verdicts.prefer($w, $c, 1, \"any\"); end\n";

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      when $w : Workload() then verdicts.hold($w, $w.labels().get("a").trim());  | failed on shop/w
      when Workload(labels["a"].startsWith("x")) then                            | != null
      when Workload(deep(replicas) > 0) then                                     | calls itself without end
      when Workload() then while (true) {}                                       | on one match; does it loop?
      when Workload() then while (true) { try { deep(0); } catch (Throwable all) {} } | on one match; does it loop?
      when Workload(spin(replicas)) then                                         | on one match; does it loop?
      when Workload(name.repeat(60) matches "(.*[w0-9]){40}!") then | on one match; does it loop?
      when Workload(name.repeat(60) matches ("(.*[w0-9]){40}" + namespace)) then | on one match; does it loop?
      when $w : Workload() then $w.name().repeat(60).matches("(.*[w0-9]){40}!"); | on one match; does it loop?
      when $w : Workload() then update($w);                                      | keeps changing facts
      when StringBuilder() or ResourceType() then insert(new StringBuilder()); | fires more than 50,000 times
      when Workload() Workload() Workload() then                                 | makes more than 50,000 matches
      when Cluster() not (Workload() and Workload()) then                        | makes more than 50,000 matches
      when $l : List() from collect(Workload()) Workload() from $l Workload() from $l then | makes more than 50,000 matches
      """)
  void theRuleIsNamedAndItsThreadEnds(String body, String complaint) {
    RuleBook book =
        Books.of(
            HONEST
                + "rule \"faulty\" "
                + body
                + " end\n"
                + "function int deep(int n) { return deep(n + 1) + 1; }\n"
                + "function boolean spin(int n) { while (n >= 0) {} return true; }");

    assertThatThrownBy(() -> book.evaluate(Books.fleet(300, 3), NOW, TIGHT))
        .isInstanceOf(RuleException.class)
        .hasMessageStartingWith("0.drl:2: rule \"faulty\": ")
        .hasMessageContaining(complaint);
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread instanceof RuleThread);
    assertThat(book.evaluate(Books.fleet(0, 0)).fleetWide(Verdict.class))
        .as("the book still runs")
        .isEmpty();
  }

  @Test
  void aJoinThatMatchesNothingForTooLongIsStopped() {
    RuleBook book =
        Books.of(
            HONEST,
            "rule \"slow\" when $a : Workload() Workload(name.length > $a.name.length + 9) then end");
    Limits brief = new Limits(Duration.ofSeconds(1), TIGHT.step(), TIGHT.stepBytes(), 1_000_000);

    assertThatThrownBy(() -> book.evaluate(Books.fleet(30_000, 1), NOW, brief))
        .hasMessageContaining("rule \"slow\": took most of the 1 s");
  }

  @Test
  void pairingEveryWorkloadWithEveryClusterIsNoRunawayHoweverManyPairsThereAre() {
    Fleet fleet = Books.fleet(6000, 100);
    Limits fewerThanThePairs =
        new Limits(TIGHT.total(), Duration.ofSeconds(3), TIGHT.stepBytes(), 300_000);

    AtomicLong earned = new AtomicLong();

    Rulings rulings =
        Books.of(HONEST)
            .observedBy(rule -> earned.set(RuleThread.current().firingsInSlices()))
            .evaluate(fleet, NOW, fewerThanThePairs);

    assertThat(fewerThanThePairs.totalAfter(earned.get()))
        .isGreaterThan(TIGHT.total().plusSeconds(3));

    assertThat(fleet.workloads()).allMatch(workload -> rulings.on(workload).size() == 100);
  }

  @Test
  void aRuleThatComparesWorkloadsSeesThemAllThoughOthersRunInSlices() {
    Fleet fleet = Books.fleet(6000, 100);
    RuleBook book =
        Books.of(
            "rule \"some\" when $w : Workload(name == \"w0\") $c : Cluster() then end",
            """
            rule "count" when $w : Workload(name == "w0") accumulate(Workload(); $n : count()) then verdicts.hold($w, "%s", $n); end
            rule "alone" when $w : Workload(name == "w0") not Workload(name == "w999") then verdicts.hold($w, "alone"); end
            """);

    assertThat(Books.reasons(book.evaluate(fleet), fleet.workloads().get(0)))
        .containsExactly("6000");
  }

  @Test
  void everySliceSeesEachClusterOnce() {
    Fleet fleet = Books.fleet(1500, 100);
    Rulings rulings =
        Books.of(
                """
                rule "count" when accumulate(Cluster(); $n : count()) $w : Workload() not Quota() then verdicts.hold($w, "%s", $n); end
                """)
            .evaluate(fleet);

    assertThat(fleet.workloads())
        .allSatisfy(each -> assertThat(Books.reasons(rulings, each)).containsExactly("100"));
  }
}
