package dev.berth.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.ui.Browser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rollouts and cordons in the dashboard. {@code .ci/browser} runs this. */
class RolloutBrowserIT {
  private static Browser browser;

  @TempDir Path data;
  private RolloutScene scene;

  @BeforeAll
  static void startBrowser() throws IOException {
    browser = Browser.shared();
  }

  @AfterEach
  void noScriptFailed() {
    browser.resize(1366).open("about:blank");
    scene.close();
    assertThat(browser.console()).allMatch(line -> line.contains("responded with a status of 409"));
  }

  private Browser open(String view) {
    return browser.open(scene.berth.server.uri() + "/#/" + view);
  }

  private Browser approve(String button) {
    return browser.click(button).sees("verified again").click("Apply");
  }

  @ParameterizedTest(name = "clusters report their use: {0}")
  @ValueSource(booleans = {true, false})
  void aRebalanceIsApprovedWaveByWaveAcrossARestart(boolean reporting) throws IOException {
    scene = new RolloutScene(data, reporting).fragmented();
    open("operations").click("Plan a rebalance").sees("2 moves and 2 starts in 2 waves");
    Map<String, String> reviewed = scene.reviewed(browser.url().replaceAll(".*/", ""));
    approve("Approve wave 1").sees("1 of 2 waves applied").open("about:blank");

    scene.restart();

    open("")
        .sees("A rollout is awaiting approval place-pending: 1 of 2 waves applied")
        .screenshot("fleet-in-rollout")
        .click("Operations")
        .sees("Awaiting approval 1 of 2")
        .screenshot("rollouts")
        .click("Rebalance")
        .click("Pause")
        .sees("No further wave starts")
        .click("Resume")
        .sees("Awaiting approval")
        .screenshot("between");
    approve("Approve wave 2");
    if (reporting) {
      browser
          .sees("Wave 2 waits for room", "ash's capacity is over by 4 cpu")
          .screenshot("waiting")
          .resize(375)
          .fitsItsWidth();
      String rollout = browser.url();
      open("fleet/ash").sees("4 set aside, 0 free of 8", "The waves that are left of rollout");
      browser.open(rollout);
      scene.reportFreedRoom();
    }
    browser.sees("Every wave of this plan has been committed");
    assertThat(scene.layouts()).isEqualTo(reviewed).doesNotContainValue("");
  }

  @Test
  void aStaleRolloutIsPlannedAgainOrEnded() throws IOException {
    scene = new RolloutScene(data, true).fragmented();
    open("operations").click("Plan a rebalance");
    approve("Approve wave 1").sees("1 of 2 waves applied");
    scene.send(RolloutScene.pod("wide", 7));
    approve("Approve wave 2")
        .sees("Wave 2 is stale", "ns/wide has changed")
        .seesNo("plan is stale")
        .screenshot("stale")
        .click("Plan the remainder again")
        .seesNo("Wave 2 is stale")
        .sees("place-pending")
        .back()
        .click("End the rollout")
        .click("End it")
        .sees("It was cancelled");
  }

  @Test
  void aDrainCordonsItsClusterAndItsUndoUncordonsIt() throws IOException {
    scene = new RolloutScene(data, false);
    scene.send(
        scene.cluster("old", 0)
            + scene.cluster("young", 0)
            + RolloutScene.running("web", 2, "old"));
    open("fleet/young")
        .click("Cordon")
        .sees("young Cordoned")
        .screenshot("cordoned")
        .click("Uncordon")
        .sees("young Healthy");
    open("fleet/old")
        .click("Plan a drain")
        .click("Plan a rebalance")
        .click("Approve wave 1")
        .sees("It cordons old.")
        .click("Apply")
        .sees("It cordoned old")
        .click("Plan an undo")
        .sees("Undo in 1 wave", "young×1 → old×1")
        .screenshot("undo");
    approve("Approve wave 1").sees("Every wave of this plan has been committed");
    assertThat(scene.layouts()).containsEntry("web", "old:1");
    open("fleet/old").sees("old Healthy");
  }
}
