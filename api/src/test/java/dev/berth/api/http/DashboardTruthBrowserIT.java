package dev.berth.api.http;

import static dev.berth.api.http.Manifests.binding;
import static dev.berth.api.http.Manifests.cluster;
import static dev.berth.api.http.TestServer.ok;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.loop.LoopOptions;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.adapters.store.ObjectStore;
import dev.berth.api.service.RuleWatch;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens;
import dev.berth.api.ui.Browser;
import dev.berth.engine.plan.PlanOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/**
 * Where a glance at the dashboard could mislead. The tests share a server, so each has clusters and
 * a namespace of its own. {@code .ci/browser} runs this.
 */
class DashboardTruthBrowserIT {
  private static final String FIRST = "the-first-token-for-tests";
  private static final String SECOND = "the-second-token-for-tests";
  private static final String RULES =
      """
      rule "lab-cap" @enforcement("warn")
      when
      then verdicts.limit(Workloads.inNamespace("lab"), Clusters.all(), "cpu=1", "the lab's cap"); end

      rule "small-shares" @enforcement("soft") @penalty(2.5)
      when $w : Workload(namespace == "lab")
      then verdicts.atMostPercent($w, CLUSTER, 50, "at most half on a cluster"); end

      rule "room-to-grow"
      when $c : Cluster(name == "spare")
      then verdicts.reserveFor(Workloads.inNamespace("pay"), $c, "cpu=6", "payments must be able to grow"); end

      rule "priced"
      when $c : Cluster(name == "dear" || name == "cheap")
      then verdicts.price($c, "cpu", $c.name().equals("dear") ? 3 : 1, "its price"); end
      """;

  @TempDir static Path home;
  private static Path rules;
  private static TestServer berth;
  private static Browser browser;

  @BeforeAll
  static void start() throws IOException {
    rules = Files.createDirectory(home.resolve("rules"));
    Files.writeString(rules.resolve("own.drl"), RULES);
    List<Path> folders = List.of(rules);
    LoopOptions noWait =
        new LoopOptions(
            PlanOptions.defaults(), Duration.ZERO, LoopOptions.DEFAULT_WAIT, Clock.systemUTC());
    RuleWatch.Sources sources = RuleWatch.Sources.of(folders, List.of(), Map.of());
    berth =
        new TestServer(
            new Service(
                ObjectStore.open(home), RuleLoader.load(folders, List.of()), sources, noWait),
            Settings.loopback(Tokens.NONE));
    browser = Browser.shared();
  }

  @AfterAll
  static void stop() {
    berth.close();
  }

  @AfterEach
  void noScriptFailed() {
    browser.resize(1366).open("about:blank");
    assertThat(browser.console()).allMatch(line -> line.contains("Failed to load resource"));
  }

  private static Browser open(String view) {
    return browser.open(berth.server.uri() + "/#/" + view);
  }

  private static void send(String objects) {
    ok(berth.post("/v1/objects", objects));
  }

  /** One whose use is the sum of its bindings. */
  private static String unreported(String name, int cpu) {
    return cluster(name, cpu, 0).replaceAll(" +allocated:.*\n", "");
  }

  private static String withGpus(String name, int gpus) {
    return unreported(name, 10).replace("pods:", "nvidia.com/gpu: " + gpus + ", pods:");
  }

  private static String running(String namespace, String name, String allowed, String cluster) {
    return binding(namespace, name, 1, allowed)
        + "  clusters: [{name: %s, replicas: 1}]\n".formatted(cluster);
  }

  @Test
  void aSlipInAManifestIsInViewBeforeItIsApplied() {
    send(unreported("tried", 10));
    open("manifest").click("Use an example").click("Preview").sees("Preview: 1 binding");
    assertThat(browser.text()).doesNotContain("warning", "anyway");
    String example = (String) browser.script("return document.querySelector('textarea').value");
    browser
        .enter(
            "textarea", example.replace("replicas:", "replcas:").replace("resources:", "resorces:"))
        .click("Preview")
        .sees("2 warnings", "spec.replcas", "resorces", "Apply anyway", "Would be created");
  }

  @Test
  void roomSetAsideShowsAsTakenWithWhomItIsFor() {
    send(cluster("dublin", 16, 8) + unreported("spare", 10) + binding("pay", "ledger", 2, "spare"));
    send(binding("pay", "fraud", 12, "dublin"));
    open("workloads/pay/fraud").sees("Why, cluster by cluster");
    send(binding("pay", "small", 1, "dublin"));

    open("fleet/dublin")
        .sees(
            "cpu 100% taken 8 in use, 8 set aside, 0 free of 16",
            "pay/fraud, which has waited longest");
    open("fleet/spare")
        .sees(
            "2 in use, 4 set aside, 4 free of 10",
            "4 cpu payments must be able to grow room-to-grow");
    open("workloads/pay/small").sees("Why, cluster by cluster", "the room set aside for pay/fraud");
    assertThat(browser.script("return [...document.querySelectorAll('a.rule')].map((a) => a.text)"))
        .asString()
        .doesNotContain("set-aside");
    ok(berth.delete("/v1/objects/ResourceBinding/pay/small"));
    ok(berth.delete("/v1/objects/ResourceBinding/pay/fraud"));
  }

  @Test
  void freeGpusHaveNamesAndAmountsOnAPhoneAndThoseOfAnUnhealthyClusterAreLeftOut() {
    send(withGpus("gpu-large", 64) + withGpus("gpu-with-a-long-name-in-frankfurt", 1));
    send(withGpus("gpu-down", 8));
    browser.resize(375);
    open("fleet?resource=nvidia.com%2Fgpu")
        .sees(
            "73 free of 73",
            "gpu-large 64 free of 64",
            "gpu-down 8 free of 8",
            "gpu-with-a-long-name-in-frankfurt 1 free of 1",
            "gpu 64 free")
        .fitsItsWidth();

    send(withGpus("gpu-down", 8) + "  conditions: [{type: Ready, status: 'False'}]\n");
    browser.sees("8 closed, 65 free of 73").seesNo("8 free of 8");
    String found =
        "return [...document.querySelectorAll('a.cluster .name')].map((each) => each.textContent)";
    assertThat(browser.enter("input[type=search]", "unhealthy").script(found))
        .isEqualTo(List.of("gpu-down"));
    assertThat(browser.enter("input[type=search]", "healthy gpu").script(found))
        .isEqualTo(List.of("gpu-large", "gpu-with-a-long-name-in-frankfurt"));
  }

  @Test
  void aDoubleClickSuspendsOnceAndTheHistorySaysSo() {
    send(unreported("calm", 10) + binding("twice", "web", 1, "calm"));
    open("workloads/twice/web")
        .sees("Latest decisions")
        .clickTwice("Suspend", Duration.ofMillis(300))
        .sees("twice/web Suspended")
        .click("Resume")
        .sees("twice/web Placed", "Kept calm×1");
    assertThat(ok(berth.get("/v1/decisions?namespace=twice&name=web")).findValuesAsText("status"))
        .containsExactly("Kept", "Suspended", "Placed");
  }

  @Test
  void aFilterListStaysOpenWhileDecisionsArrive() {
    send(unreported("busy", 10) + binding("open", "one", 1, "busy"));
    open("workloads?cluster=busy").sees("1 workload").clickOn("select[data-key=namespace]");
    browser.has("select:open");
    send(binding("open", "two", 1, "busy"));
    browser.sees("2 workloads").has("select:open").press(Keys.ESCAPE);
  }

  @Test
  void aRuleShowsItsModeAndLeadsToWhatBreaksIt() throws IOException {
    send(unreported("bench", 10) + binding("lab", "big", 2, "bench"));
    open("").sees("lab-cap Warn 1 workload", "small-shares Soft 1 workload");
    open("rules?rule=small-shares")
        .sees("at a cost of 2.50 for each unit", "1 workload breaks it")
        .click("See what breaks it")
        .sees("Rule: small-shares", "lab/big Placed", "Soft at most half", "1 workload");

    open("rules");
    Path test =
        Files.writeString(
            rules.resolve("own.test.yaml"),
            """
            cases:
              - name: it has to wait
                clusters: {east: {capacity: {cpu: 4}}}
                workloads: {shop/web: {replicas: 1, requests: {cpu: 1}}}
                expect: {shop/web: Pending}
            """);
    browser.sees("Why the edit was refused", "it has to wait");
    assertThat((String) browser.script("return document.querySelector('.callout pre').innerText"))
        .containsPattern("fails:\n {4}.+\n {4}");
    Files.delete(test);
  }

  @Test
  void aPageOfWorkloadsKeepsItsPositionAcrossAReload() {
    send(
        unreported("wide", 200)
            + IntStream.range(100, 220)
                .mapToObj(at -> binding("paged", "w" + at, 1, "wide"))
                .collect(Collectors.joining()));
    open("workloads?namespace=paged")
        .sees("Page 1 of 3 · 120 workloads")
        .click("Next")
        .sees("Page 2 of 3")
        .click("Next")
        .sees("Page 3 of 3");
    browser
        .open(browser.url())
        .sees("Page 3 of 3", "paged/w200")
        .click("Previous")
        .sees("Page 2 of 3", "paged/w150");
  }

  @Test
  void aPolicyThatSelectsNothingShowsWithoutWaitingForAHeartbeat() {
    open("policies?search=unused").sees("Live", "No policy matches");
    // The first may meet a heartbeat by chance, but then the second cannot.
    for (int policies = 1; policies <= 2; policies++) {
      send(
          """
          apiVersion: policy.karmada.io/v1alpha1
          kind: PropagationPolicy
          metadata: {namespace: unused, name: p%d}
          spec: {resourceSelectors: [{apiVersion: batch/v1, kind: Job}], placement: {}}
          """
              .formatted(policies));
      browser.seesWithin(Duration.ofSeconds(12), "unused/p" + policies + " every Job Nothing");
    }
  }

  @Test
  void aDrainThatCannotFinishNamesWhatStaysAndARefusedPlanIsPlannedAgain() {
    send(
        unreported("old", 10)
            + unreported("young", 10)
            + running("drained", "pinned", "old", "old")
            + running("drained", "free", "old, young", "old"));
    open("operations?goals=drain%3Dold")
        .click("Plan a rebalance")
        .sees(
            "1 move in 1 wave, but work stays on old",
            "Falls short of a goal",
            "drained/pinned drain=old cluster-affinity");
    send(binding("drained", "free", 2, "old, young"));
    browser
        .click("Approve wave 1")
        .click("Apply")
        .sees("Wave 1 is stale", "drained/free has changed")
        .seesNo("Approve wave")
        .click("Plan again")
        .seesNo("is stale")
        .sees("but work stays on old")
        .click("Approve wave 1")
        .click("Apply")
        .sees("1 of 1 wave applied")
        .click("Operations")
        .sees("drain=old Not empty old has 1 workload");
  }

  @Test
  void theFleetShowsItsBillAndTheSliderOfACostPlanReadsOffEachBudget() {
    send(
        unreported("dear", 10)
            + unreported("unpriced", 10)
            + unreported("cheap", 10)
            + running("billed", "one", "dear, cheap", "dear")
            + running("billed", "two", "dear, cheap", "dear"));
    open("fleet/dear").sees("Prices 3 for 1 cpu Bill 6");
    open("")
        .sees("Bill 6 no price on")
        .clickOn("a.tile[href*='goals=cost']")
        .has("[value=cost][aria-pressed=true]");
    open("operations?goals=cost&maxMoves=2&cooldownSeconds=0")
        .click("Plan a rebalance")
        .sees("2 moves, as planned: a bill of ", "which saves 4 ")
        .script("document.querySelector('input[type=range]').focus()");
    browser.press(Keys.ARROW_LEFT).sees("1 move: a bill of about ", "which saves 2 ");
  }

  @Test
  void thePageFollowsItsServerThroughRestartsWithOtherTokens(@TempDir Path data)
      throws IOException {
    TestServer own = withTokens(data, 0, "read-write " + FIRST);
    int port = own.server.uri().getPort();
    try {
      TestServer.storeUnchecked(
          own.service.store(),
          Files.writeString(data.resolve("kept.yaml"), cluster("kept", 10, 0)));
      browser.open(own.server.uri() + "/").has("input[type=password]");
      browser.script("location.hash = '#/fleet/kept'");
      browser.enter("input", FIRST).click("Sign in").sees("kept Healthy", "Live");
      browser.click("Try a manifest").click("Use an example").click("Preview").sees("Preview: 1");

      own.close();
      browser
          .sees("Offline", "may be out of date")
          .seesDisabled("Apply")
          .click("Preview")
          .sees("Check that berth serve is running");

      own = withTokens(data, port, "read-only " + FIRST);
      browser
          .sees("Live", "Read-only")
          .seesNo("Check that berth serve is running")
          .seesNo("may be out of date");
      browser.script("location.hash = '#/fleet/kept'");
      browser.seesDisabled("Cordon");

      own.close();
      own = withTokens(data, port, "read-write " + SECOND);
      browser
          .sees("does not know that token")
          .enter("input", SECOND)
          .click("Sign in")
          .click("Cordon")
          .sees("kept Cordoned", "10 closed, 0 free of 10");
    } finally {
      own.close();
    }
  }

  private static TestServer withTokens(Path data, int port, String line) throws IOException {
    Tokens tokens = Tokens.read(Files.writeString(data.resolve("tokens"), line));
    return new TestServer(
        data,
        new Settings(
            InetAddress.getLoopbackAddress(),
            port,
            tokens,
            null,
            Settings.LARGEST_BODY,
            Settings.LONGEST_QUEUE),
        List.of());
  }
}
