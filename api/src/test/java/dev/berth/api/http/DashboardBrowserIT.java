package dev.berth.api.http;

import static dev.berth.api.http.TestServer.ok;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.service.Tokens;
import dev.berth.api.ui.Browser;
import dev.berth.api.ui.Scene;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The dashboard, as an operator uses it. {@code .ci/browser} runs this. */
class DashboardBrowserIT {
  private static final String READ = "a-read-only-token-for-tests";
  private static final String WRITE = "a-read-write-token-for-tests";

  private static Browser browser;

  @TempDir Path data;
  private TestServer berth;

  /** The statuses of the refusals that a test brings about, which the browser logs. */
  private List<Integer> refusals = List.of();

  @BeforeAll
  static void startBrowser() throws IOException {
    browser = Browser.shared();
  }

  @AfterEach
  void thereWasNoConsoleErrorAndNoOutsideRequest() throws IOException {
    try (TestServer server = berth) {
      browser.resize(1366).open("about:blank");
      List<String> console = browser.console();
      assertThat(browser.requests())
          .isNotEmpty()
          .allMatch(url -> url.startsWith(server.server.uri() + "/"));
      assertThat(console)
          .allMatch(
              line ->
                  refusals.stream()
                      .anyMatch(status -> line.contains("responded with a status of " + status)));
    }
  }

  private void serve(Tokens tokens, Path rules) {
    berth = new TestServer(data, Settings.loopback(tokens), List.of(rules));
    var store = berth.service.store();
    TestServer.storeUnchecked(store, Scene.FLEET);
  }

  private Browser open(String view) {
    if (berth == null) {
      serve(Tokens.NONE, Scene.RULES);
    }
    return browser.open(berth.server.uri() + "/#/" + view);
  }

  private String clustersOf(String binding) {
    return ok(berth.get("/v1/bindings/" + binding))
        .get("clusters")
        .findValuesAsText("name")
        .toString();
  }

  @Test
  void theFleetLeadsToAPendingWorkloadItsReasonAndItsRule() {
    open("")
        .sees(
            "Clusters 3",
            "Unhealthy 1",
            "Pending 2",
            "cpu 45% taken 6 in use, 3 closed, 11 free of 20",
            "east-a",
            "Not ready",
            "shop/cap",
            "cpu 6 of 20")
        .has(".heatmap .cell.alarm")
        .click("Pending")
        .sees("2 workloads")
        .enter("input[type=search]", "BATCH shop")
        .sees("1 workload");
    assertThat(browser.url()).endsWith("#/workloads?state=pending&search=BATCH+shop");
    browser
        .click("shop/batch-deployment")
        .sees(
            "Not enough cpu",
            "Why, cluster by cluster",
            "east Not now needs 8 cpu, 4 is free",
            "would place it")
        .click("cluster-capacity")
        .sees("verdicts.limitToFree($cluster", "since these rules were loaded")
        .seesNo("Fired 0 times")
        .back()
        .sees("Why, cluster by cluster")
        .back()
        .sees("1 workload");
    open("policies")
        .sees(
            "shop/batch-on-east Deployment batch 1 workload 1 pending",
            "idle Cluster-wide every Job Nothing")
        .click("1 workload")
        .sees("Policy: shop/batch-on-east", "shop/batch-deployment Pending");
  }

  @Test
  void usersTextStaysText() {
    open("").sees("<img src=x onerror=alert(1)>");
    open("fleet/east").sees("note=" + Scene.MARKUP);
    open("workloads?namespace=odd")
        .sees("odd/" + Scene.MARKUP, Scene.REASON)
        .click("odd/")
        .sees("note=" + Scene.MARKUP, "Ruled out " + Scene.REASON)
        .click("nothing-odd")
        .sees("// Its reason holds markup.", "<b>refused</b>");
    assertThat(browser.script("return document.querySelectorAll('body script, img').length"))
        .isEqualTo(0L);
  }

  @Test
  void aManifestIsPreviewedAppliedSuspendedAndResumed() {
    refusals = List.of(400);
    open("manifest")
        .enter("textarea", Manifests.binding("demo", "bad", -1, ""))
        .click("Preview")
        .sees("spec.replicas")
        .click("Use an example")
        .click("Preview")
        .sees("Preview: 1 binding", "demo/web-deployment Placed");
    assertThat(berth.get("/v1/bindings/demo/web-deployment").statusCode()).isEqualTo(404);
    browser
        .click("Apply")
        .sees("Applied: 1 binding")
        .click("demo/web-deployment")
        .sees("Ready on 0 of 1 cluster, 1 waiting")
        .click("Suspend")
        .sees("web-deployment Suspended")
        .click("Resume")
        .sees("web-deployment Placed");
    assertThat(clustersOf("demo/web-deployment")).isEqualTo("[west]");
  }

  @Test
  void aDrillSaysWhatEachLossWouldDo() {
    open("fleet/east")
        .click("Drill its loss")
        .click("Run a drill")
        .sees("The fleet survives this loss", "Losing east", "shop/web Moved east×1 → west×1")
        .has(".flow path");
    ok(berth.post("/v1/objects", Manifests.binding("shop", "pinned", 2, "west")));
    open("operations")
        .click("Run a drill")
        .sees("2 of 3 losses would strand work")
        .click("west")
        .sees("Losing west", "shop/pinned Stranded west×2 → nowhere");
    browser.open(browser.url()).sees("Losing west");
  }

  @Test
  void aRebalanceMovesNothingUntilItIsApproved() {
    open("operations")
        .click("Make room for pending work")
        .enter("input[name=maxMoves]", "1")
        .click("Plan a rebalance")
        .sees(
            "1 move and 1 start in 2 waves",
            "2 → 1",
            "east×1 → west×1",
            "Use before and after",
            "60% → 80%")
        .click("Approve wave 1")
        .sees("Apply wave 1?")
        .click("Cancel")
        .seesNo("Apply wave 1?");
    assertThat(clustersOf("shop/web")).isEqualTo("[east]");
    browser
        .click("Approve wave 1")
        .sees("Apply wave 1?")
        .click("Apply")
        .sees("1 of 2 waves applied");
    assertThat(clustersOf("shop/web")).isEqualTo("[west]");
    browser
        .click("Approve wave 2")
        .sees("Apply wave 2?")
        .click("Apply")
        .sees("Every wave of this plan has been committed");
    assertThat(clustersOf("shop/batch-deployment")).isEqualTo("[east]");
  }

  @Test
  void viewsFollowTheFleetAndARefusedEditOfTheRules(@TempDir Path rules) throws IOException {
    serve(Tokens.NONE, rules);
    open("workloads").sees("Live", "3 workloads");
    ok(berth.post("/v1/objects", Manifests.binding("shop", "newcomer", 1, "west")));
    browser.sees("4 workloads", "shop/newcomer Placed");
    Files.writeString(rules.resolve("broken.drl"), "rule \"broken\" when Clutser() then end\n");
    browser
        .sees("The last edit of the rules was refused")
        .click("See why")
        .sees("broken.drl", "Clutser");
  }

  @Test
  void aReadOnlyTokenMayLookAndTryButNotChange(@TempDir Path folder) throws IOException {
    refusals = List.of(401);
    serve(
        Tokens.read(
            Files.writeString(
                folder.resolve("tokens"), "read-only " + READ + "\nread-write " + WRITE)),
        Scene.RULES);
    open("workloads/shop/web")
        .enter("input", "not-a-token")
        .click("Sign in")
        .sees("does not know that token")
        .enter("input", READ)
        .click("Sign in")
        .sees("Read-only", "Live", "shop/web Placed")
        .seesDisabled("Suspend")
        .click("Try a manifest")
        .click("Use an example")
        .click("Preview")
        .sees("Preview: 1 binding")
        .seesDisabled("Apply")
        .click("Operations")
        .click("Plan a rebalance")
        .seesDisabled("Approve wave 1");
    assertThat(browser.url()).doesNotContain(READ);
    browser
        .click("Sign out")
        .has("input[type=password]")
        .enter("input[type=password]", WRITE)
        .click("Sign in")
        .click("Approve all")
        .sees("Apply 2 waves in turn?")
        .click("Apply")
        .sees("Every wave of this plan has been committed");
  }

  @Test
  void itWorksByKeyboardInBothThemesAndOnAPhone() {
    open("")
        .sees("Capacity")
        .press("g", "w")
        .sees("3 workloads")
        .press("/", "web")
        .sees("1 workload")
        .press(Keys.ARROW_DOWN, Keys.ENTER)
        .sees("Where it is")
        .press("?")
        .sees("Search this page")
        .press(Keys.ESCAPE)
        .seesNo("Search this page");
    String background = "return getComputedStyle(document.body).backgroundColor";
    Object first = browser.script(background);
    browser.script("document.querySelector('[title=\"Light or dark\"]').focus()");
    Object second = browser.press(Keys.ENTER).script(background);
    assertThat(second).isNotEqualTo(first).isEqualTo(open("").sees("Capacity").script(background));
    browser.resize(375);
    for (String view :
        List.of(
            "fleet",
            "fleet/east",
            "workloads",
            "workloads/shop/batch-deployment",
            "teams",
            "policies",
            "rules",
            "manifest",
            "operations")) {
      open(view).has("main h1").seesNo("Loading").fitsItsWidth();
    }
  }

  @Test
  void theTeamsPageShowsBorrowingAndLeadsToWhatWaits() throws IOException {
    berth = TeamsScene.serve(data);
    open("teams")
        .sees("12 of 8 guaranteed, 4 borrowed", "4 of 8 guaranteed", "1 waiting")
        .screenshot("teams")
        .resize(375)
        .fitsItsWidth()
        .click("vision/d")
        .sees("Why, cluster by cluster");
  }

  @Test
  void anEmptyServerAndAWrongAddressSayWhatToDo() {
    refusals = List.of(404);
    berth = new TestServer(data);
    open("").sees("No clusters yet", "No quotas").click("Workloads").sees("No workloads yet");
    open("workloads/shop/gone").sees("There is no binding shop/gone");
    open("operations/gone").sees("only its last eight jobs");
    open("operations").click("Run a drill").sees("The drill failed", "has no Cluster");
    open("nowhere").sees("There is no such page");
  }
}
