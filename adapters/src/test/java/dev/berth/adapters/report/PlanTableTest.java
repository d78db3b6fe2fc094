package dev.berth.adapters.report;

import static dev.berth.adapters.report.Plans.pending;
import static dev.berth.adapters.report.Plans.placed;
import static dev.berth.adapters.report.Plans.plan;
import static dev.berth.adapters.report.Plans.use;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.ClusterUse;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import dev.berth.engine.plan.Tier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanTableTest {
  private static String table(Plan plan, boolean colour, boolean everything) {
    Page page = new Page(colour);
    PlanTable.write(plan, page, everything);
    return page.toString();
  }

  private static String table(Plan plan) {
    return table(plan, false, false);
  }

  @Test
  void showsTotalsThenClustersThenBindingsThenCauses() {
    assertThat(table(Plans.varied()))
        .isEqualTo(
            """
            3 bindings on 2 clusters: 1 placed, 1 kept, 1 pending
            1 more placed than by one-at-a-time scheduling. At most 1 more could fit.

            PRIORITY  TO PLACE  PLACED  ONE AT A TIME  AT MOST
            10        1         1       0              1
            0         1         0       0              1

            CLUSTER  cpu                 memory               MUST GROW BY
            dublin    20% ->  40% of 10    0% ->  <1% of 7Ti
            paris     25% -> 125% of 4                        1 cpu
            The plan relies on autoscalers to add 1 cpu.

            BINDING     STATUS   CLUSTERS                      NOTES
            shop/api    Placed   paris:1 -> dublin:1, paris:3  dispatch suspended; paris is full
            shop/old    Kept     dublin:2                      drifts
            shop/train  Pending  -

            Pending: 1
              1 x not enough cpu (rule capacity)
                  shop/train: needs 8 cpu; 6 is free

            Drift: 1 left where a rule would not put them
              1 x rule taints
                  shop/old: dublin: has taint gpu
            """);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          the bound is met     | true  | COMPLETE    | 1 | The count is optimal.          | could fit
          the bound is not met | true  | COMPLETE    | 3 | At most 2 more could fit.      | optimal
          time ran out         | true  | TIME_LIMIT  | 3 | The time limit cut the search  | optimal
          the user stopped it  | true  | INTERRUPTED | 3 | Ctrl-C cut the search          | optimal
          the baseline         | false | COMPLETE    | 1 | Unverified                     | optimal
          """)
  void claimsOnlyWhatIsKnown(
      String situation, boolean verified, Ending ending, int bound, String said, String unsaid) {
    Plan plan =
        plan(List.of(placed("web", new Share("paris", 1))))
            .tiers(List.of(new Tier(0, 3, 1, 1, bound)))
            .verified(verified)
            .ending(ending)
            .build();
    assertThat(table(plan)).as(situation).contains(said).doesNotContain(unsaid);
  }

  @Test
  void saysWhenItPlacesFewerForTheSakeOfAHigherPriority() {
    Plan plan =
        plan(List.of()).tiers(List.of(new Tier(9, 1, 1, 0, 1), new Tier(0, 3, 0, 3, 0))).build();
    assertThat(table(plan)).contains("2 fewer placed", "more of a higher priority");
  }

  @Test
  void staysShortForALargeFleetUnlessAskedForEverything() {
    List<Decision> decisions = new ArrayList<>();
    for (int i = 0; i < 30_000; i++) {
      decisions.add(
          i % 10 == 0
              ? pending("job-" + i, "quota", "quota " + (i < 15_000 ? 0 : i), "needs 1")
              : placed("web-" + i, new Share("c0", 1)));
    }
    List<ClusterUse> clusters =
        IntStream.range(0, 1000)
            .mapToObj(i -> use("c" + i, "cpu=1000", "", "cpu=" + i, ""))
            .toList();
    Plan plan = plan(decisions).clusters(clusters).build();

    assertThat(table(plan))
        .startsWith("30,000 bindings on 1,000 clusters: 27,000 placed, 0 kept, 3,000 pending")
        .contains(
            "c999 ", "1,500 x not enough quota 0 (rule quota)", "1,486 more, of 1,486 other causes")
        .doesNotContain("c899 ");
    assertThat(table(plan).lines()).hasSizeLessThan(170);
    assertThat(table(plan, false, true)).contains("c899 ", "shop/web-29999", "job-29990: needs 1");
  }

  @Test
  void listsTheFewBindingsThatChangeInALargeFleet() {
    List<Decision> decisions = new ArrayList<>(List.of(placed("new", new Share("paris", 2))));
    for (int i = 0; i < 100; i++) {
      Workload settled =
          Plans.workload("old-" + i).clusters(List.of(new Share("paris", 1))).build();
      decisions.add(Decision.builder(settled, Status.KEPT).build());
    }
    assertThat(table(plan(decisions).build()))
        .contains("shop/new  Placed  paris:2", "Changes: 1 new, 0 already running.")
        .doesNotContain("old-");
  }

  @Test
  void usersTextCannotDriveTheTerminal() {
    Plan plan =
        plan(List.of(pending("a\033[2J", "r\nPlaced", "c\u202e", "\u009bx")))
            .clusters(List.of(use("\rparis", "\007=1", "", "\007=1", "")))
            .build();
    assertThat(table(plan))
        .contains("a\\u001b[2J", "r\\u000aPlaced", "c\\u202e", "\\u009bx", "\\u000dparis")
        .doesNotContain("\033", "\007", "\r");
  }

  @Test
  void colourChangesNoText() {
    String coloured = table(Plans.varied(), true, false);
    assertThat(coloured).contains("\033[31m1 pending\033[0m");
    assertThat(coloured.replaceAll("\033\\[\\d+m", "")).isEqualTo(table(Plans.varied()));
  }

  @Test
  void manyPrioritiesAreListedInRanges() {
    Plan plan =
        Plans.varied().toBuilder()
            .tiers(IntStream.range(0, 120).mapToObj(at -> new Tier(120 - at, 2, 1, 1, 1)).toList())
            .build();

    assertThat(table(plan))
        .containsPattern("120 to 111 +20 +10 +10 +10")
        .contains("10 to 1")
        .hasLineCount(table(Plans.varied()).lines().toList().size() + 10);
    assertThat(table(plan, false, true)).containsPattern("\\n111 +2 +1 +1 +1");
  }
}
