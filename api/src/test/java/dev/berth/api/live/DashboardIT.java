package dev.berth.api.live;

import static dev.berth.api.live.Bound.EVEN;
import static dev.berth.api.live.Bound.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.live.LiveStore;
import dev.berth.adapters.loop.LoopOptions;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.api.http.Server;
import dev.berth.api.http.Settings;
import dev.berth.api.service.RuleWatch;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens;
import dev.berth.api.ui.Browser;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** The dashboard of a shadow, a leader and a standby. They run in this JVM, which is quicker. */
class DashboardIT {
  private static final RuleBook RULES = RuleLoader.load(List.of(), List.of());

  private static Browser browser;

  private final Plane plane = Plane.empty();

  private final class Scheduler implements AutoCloseable {
    private final Service service;
    private final Server server;

    Scheduler(String... flags) {
      service =
          new Service(
              new LiveStore(
                  ControlPlane.of(plane.berthConfig, ""),
                  CommandLine.populateCommand(new SchedulerFlags(), flags).options()),
              RULES,
              RuleWatch.Sources.of(List.of(), List.of(), Map.of()),
              new LoopOptions(
                  PlanOptions.defaults(),
                  LoopOptions.DEFAULT_WAIT,
                  LoopOptions.DEFAULT_WAIT,
                  Clock.systemUTC()));
      service.start(List.of());
      server = Server.start(Settings.loopback(Tokens.NONE), service);
    }

    Browser open(String view) {
      return browser.open(server.uri() + "/#/" + view);
    }

    @Override
    public void close() {
      server.close();
      service.close();
    }
  }

  @BeforeAll
  static void startBrowser() {
    browser = new Browser();
  }

  @AfterAll
  static void stopBrowser() {
    try (Browser closing = browser) {
      assertThat(closing.console()).allMatch(line -> line.contains("Failed to load resource"));
    }
  }

  @Test
  void aShadowShowsWhereItDiffersAndOffersNoChange() throws IOException {
    plane.namespace("shown");
    plane.cluster("tiny", 2, "");
    try (Scheduler shadow = new Scheduler()) {
      shadow.open("operations").sees("Shadow mode", "No differences");
      new Bound(plane, "shown", "overbooked")
          .create(4, on("tiny") + EVEN, "spec: {schedulerName: default-scheduler}")
          .spec("clusters: [{name: tiny, replicas: 4}]");
      browser
          .sees("shown/overbooked tiny×4 nowhere Pending")
          .screenshot("shadow")
          .click("shown/overbooked")
          .sees("In shadow mode Berth changes nothing")
          .seesDisabled("Suspend")
          .screenshot("shadow-workload");
      shadow
          .open("")
          .sees("Berth differs from Karmada on 1 binding", "2 overbooked")
          .screenshot("shadow-fleet");
    }
  }

  @Test
  void aStandbyOffersNoChangeUntilItLeads() throws IOException {
    plane.namespace("shown");
    plane.cluster("a", 10, "");
    Bound web = new Bound(plane, "shown", "web").create(2, on("a") + EVEN);
    String[] flags = {"--write", "--leader-elect-retry-period=300ms"};
    Scheduler leader = new Scheduler(flags);
    Scheduler standby;
    try (leader) {
      web.scheduled();
      leader
          .open("workloads/shown/web")
          .sees("Leader")
          .click("Suspend")
          .sees("shown/web Suspended", "Suspended a×2")
          .screenshot("leader");
      assertThat(web.get().at("/spec/suspension/scheduling").asBoolean()).isTrue();
      standby = new Scheduler(flags);
      standby
          .open("workloads/shown/web")
          .sees("A standby decides nothing", "Use the leader", "shown/web Suspended")
          .seesDisabled("Resume")
          .screenshot("standby");
    }
    try (standby) {
      browser.sees("Leader").seesNo("Standby").click("Resume").sees("shown/web Placed");
      assertThat(web.get().at("/spec/suspension/scheduling").asBoolean()).isFalse();
    }
  }
}
