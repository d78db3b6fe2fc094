package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.clusters;
import static dev.berth.api.live.Bound.on;
import static dev.berth.api.live.Plane.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * One replica outlasts an API server that sheds load, forgets versions, or names another leader.
 */
class TroubleIT {
  private static final String LEASE = Plane.LEASES.path("karmada-system", "berth");

  private static Plane plane;
  private static Gateway gateway;
  private static Replica berth;

  @BeforeAll
  static void start() throws IOException, GeneralSecurityException {
    plane = Plane.empty();
    plane.namespace("trouble");
    plane.cluster("roomy", 1000, "");
    plane.cluster("small", 2, "");
    gateway = new Gateway(plane);
    // Not even the first list gets through at once.
    AtomicBoolean first = new AtomicBoolean(true);
    gateway.throttles = line -> line.contains("/resourcebindings?") && first.getAndSet(false);
    berth =
        new Replica(
            plane,
            "--write",
            "--master=" + gateway.address(),
            "--leader-elect-lease-duration=10m",
            "--leader-elect-renew-deadline=9m",
            "--leader-elect-retry-period=200ms");
    berth.ready();
    assertThat(gateway.throttled).hasSize(1);
  }

  @AfterAll
  static void stop() throws IOException {
    berth.close();
    gateway.close();
  }

  private static Bound create(String name, String cluster) {
    return new Bound(plane, "trouble", name).create(2, on(cluster) + BY_ROOM);
  }

  @Test
  void aWriteThatGetsA429WaitsAsLongAsItIsAskedTo() {
    AtomicInteger refusals = new AtomicInteger(2);
    gateway.throttles =
        line ->
            line.startsWith("PATCH") && line.contains("/patient") && refusals.getAndDecrement() > 0;

    assertThat(clusters(create("patient", "roomy").scheduled())).isEqualTo("roomy:2");
    List<Gateway.Request> tries =
        gateway.throttled.stream().filter(each -> each.line().contains("/patient")).toList();
    assertThat(tries).hasSize(2);
    assertThat(Duration.ofNanos(tries.get(1).nanos() - tries.get(0).nanos()))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
  }

  @Test
  void whatHappenedWhileAWatchExpiredIsCaughtUpWith() throws IOException {
    Bound old = create("old", "small");
    old.scheduled();
    AtomicBoolean expired = new AtomicBoolean();
    gateway.expires = line -> line.contains("/resourcebindings?") && !expired.getAndSet(true);
    gateway.throttles = line -> line.contains("watch=true");
    gateway.cutWatches();
    plane.delete(old.path());
    Bound heir = create("heir", "small");
    long offset = plane.auditOffset();
    gateway.throttles = line -> false;

    // It fits only if the deletion was noticed too.
    assertThat(clusters(heir.scheduled())).isEqualTo("small:2");
    assertThat(expired).isTrue();
    assertThat(plane.requestsSince(offset))
        .anyMatch(
            each ->
                each.get("verb").asText().equals("list")
                    && each.at("/objectRef/resource").asText().equals("resourcebindings"));
  }

  @Test
  void itSaysThatItIsPausedWhileItsWatchesAreCutOff() throws IOException {
    gateway.throttles = line -> line.contains("watch=true");
    gateway.cutWatches();
    Plane.await("it to pause", () -> berth.get("/v1/status").get("paused").asBoolean());
    gateway.throttles = line -> false;
    Plane.await("it to go on", () -> !berth.get("/v1/status").get("paused").asBoolean());
  }

  @Test
  void aLeaderThatLosesTheLeaseWritesNothingUntilItHasItBack() {
    Bound running = create("running", "roomy");
    JsonNode before = running.scheduled();
    plane.patch(LEASE, "spec: {holderIdentity: another}");
    Plane.await("it to stand down", () -> !berth.leads());
    Bound late = create("late", "roomy");
    Bound urgent =
        new Bound(plane, "trouble", "urgent")
            .create(2, on("roomy") + BY_ROOM, "spec: {schedulePriority: {priority: 9}}");
    eventually(() -> berth.get(urgent.route()));
    berth.call("POST", late.route() + "/suspend", "", 503);

    // A standby reads the Lease at each retry, and five are ample time to write in.
    long offset = plane.auditOffset();
    eventually(() -> assertThat(plane.requestsSince(offset)).hasSizeGreaterThan(5));
    assertThat(late.get().has("status")).isFalse();
    assertThat(clusters(late.get())).isEmpty();
    plane.patch(LEASE, "spec: {holderIdentity: ''}");
    assertThat(clusters(late.scheduled())).isEqualTo("roomy:2");
    assertThat(running.get()).isEqualTo(before);
    assertThat(plane.requestsSince(offset))
        .filteredOn(each -> each.at("/requestObject/spec").has("clusters"))
        .extracting(each -> each.at("/objectRef/name").asText())
        .as("the higher priority goes first")
        .containsExactly("urgent", "late");
  }
}
