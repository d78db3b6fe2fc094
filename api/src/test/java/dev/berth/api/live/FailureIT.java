package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.clusters;
import static dev.berth.api.live.Plane.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Leaders die in the middle of a batch, the API server restarts, and others edit meanwhile. */
class FailureIT {
  private static final long SEED = Long.getLong("berth.seed", 8);
  private static final List<String> CLUSTERS = List.of("a", "b", "c", "d");
  private static final int BINDINGS = 160;
  private static final int KILLS = 3;

  /** The bindings' two replicas each fill the clusters exactly, so any room given twice shows. */
  private static final int CPU = BINDINGS * 2 / CLUSTERS.size();

  private final Plane plane = Plane.empty();
  private final List<Replica> replicas = new ArrayList<>();
  private final Map<String, String> edits = new ConcurrentHashMap<>();
  private final AtomicBoolean editing = new AtomicBoolean(true);

  @AfterEach
  void stop() {
    editing.set(false);
    replicas.forEach(Replica::close);
  }

  private Replica replica() throws IOException {
    Replica replica =
        new Replica(
            plane,
            "--write",
            "--kube-api-qps=40",
            "--kube-api-burst=4",
            "--leader-elect-lease-duration=4s",
            "--leader-elect-renew-deadline=3s",
            "--leader-elect-retry-period=300ms");
    replicas.add(replica);
    return replica;
  }

  private static Bound binding(Plane plane, int at) {
    return new Bound(plane, "batch", "job-" + at);
  }

  @Test
  void everythingEndsUpPlacedOnceAndNoEditIsLost() throws Exception {
    plane.namespace("batch");
    CLUSTERS.forEach(name -> plane.cluster(name, CPU, ""));
    // Pairs keep apart, and each has a second term, whose name a successor has to recover.
    Plane.inParallel(
        IntStream.range(0, BINDINGS).boxed().toList(),
        at ->
            binding(plane, at)
                .create(
                    2,
                    "clusterAffinities: [{affinityName: first, clusterNames: [none]}, {affinityName: second}], spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}], "
                        + BY_ROOM,
                    at < 8
                        ? "spec: {workloadAffinityGroups: {antiAffinityGroup: pair="
                            + at / 2
                            + "}, schedulePriority: {priority: 5}}"
                        : "{}"));
    Random random = new Random(SEED);
    List<Integer> points = random.ints(KILLS + 1, 10, BINDINGS - 30).sorted().boxed().toList();
    long offset = plane.auditOffset();
    CompletableFuture<Void> editor =
        CompletableFuture.runAsync(() -> edit(new Random(SEED)), work -> new Thread(work).start());

    replica();
    for (int kill = 0; kill < KILLS; kill++) {
      replica();
      awaitPlaced(points.get(kill));
      leader().close();
      checkValid();
    }
    Replica standby = replica();
    awaitPlaced(points.get(KILLS));
    standby.ready();
    plane.stopServer();
    Plane.await("both replicas to stand down", () -> living().noneMatch(Replica::leads));
    plane.startServer();
    editing.set(false);
    editor.join();

    eventually(() -> assertThat(plane.bindings()).hasSize(BINDINGS).allMatch(Bound::isScheduled));
    checkValid();
    for (JsonNode binding : plane.bindings()) {
      String name = binding.at("/metadata/name").asText();
      assertThat(clusters(binding)).as(name).matches("[a-d]:2");
      assertThat(binding.at("/status/schedulerObservingAffinityName").asText())
          .as(name)
          .isEqualTo("second");
      if (edits.containsKey(name)) {
        assertThat(binding.at("/status/conditions").findValuesAsText("message"))
            .as(name)
            .contains(edits.get(name));
      }
    }
    assertThat(edits).isNotEmpty();
    assertThat(plane.requestsSince(offset))
        .filteredOn(
            each ->
                each.at("/requestObject/spec").has("clusters")
                    && each.at("/responseStatus/code").asInt() == 200)
        .extracting(each -> each.at("/objectRef/name").asText())
        .as("no placement is made twice")
        .isNotEmpty()
        .doesNotHaveDuplicates();

    // A successor knows from the objects alone that the fleet is full, and when it no longer is.
    Replica last = leader();
    Replica successor = living().filter(each -> each != last).findFirst().orElseThrow();
    last.stop();
    Bound extra = new Bound(plane, "batch", "extra").create(2, BY_ROOM);
    extra.failed("Unschedulable");
    assertThat(successor.leads()).isTrue();
    plane.delete(binding(plane, BINDINGS - 1).path());
    extra.scheduled();
    checkValid();
  }

  private Stream<Replica> living() {
    return replicas.stream().filter(each -> each.process.isAlive());
  }

  /** The one that the Lease names. It need not be answering yet. */
  private Replica leader() {
    AtomicReference<Replica> found = new AtomicReference<>();
    Plane.await(
        "a leader",
        () -> {
          String holder =
              plane
                  .get(Plane.LEASES.path("karmada-system", "berth"))
                  .at("/spec/holderIdentity")
                  .asText();
          found.set(
              living()
                  .filter(each -> each.log().contains(" as " + holder + '"'))
                  .findFirst()
                  .orElse(null));
          return found.get() != null;
        });
    return found.get();
  }

  private void awaitPlaced(int count) {
    Plane.await(
        count + " placements",
        () -> plane.bindings().stream().filter(each -> !clusters(each).isEmpty()).count() >= count);
  }

  private void checkValid() {
    Map<String, Integer> used = new HashMap<>();
    List<String> members = new ArrayList<>();
    for (JsonNode binding : plane.bindings()) {
      for (JsonNode share : binding.at("/spec/clusters")) {
        used.merge(share.get("name").asText(), share.get("replicas").asInt(), Integer::sum);
        binding
            .at("/spec/workloadAffinityGroups")
            .forEach(group -> members.add(group + " on " + share.get("name")));
      }
    }
    assertThat(used.values()).as("CPUs in use: " + used).allMatch(each -> each <= CPU);
    assertThat(members).doesNotHaveDuplicates();
  }

  /** As Karmada's controllers and a user would: a condition of its own, and a harmless spec. */
  private void edit(Random random) {
    for (int count = 0; editing.get() && ControlPlane.rest(Duration.ofMillis(100)); count++) {
      Bound binding = binding(plane, random.nextInt(BINDINGS));
      Reply read = plane.admin.get(binding.path());
      if (read.ok() && count % 3 == 0) {
        plane.admin.patch(
            binding.path(),
            Plane.tree("spec: {propagateDeps: " + !read.at("spec.propagateDeps").flag() + "}"));
      } else if (read.ok()) {
        List<Object> conditions = new ArrayList<>();
        read.at("status.conditions").items().stream()
            .filter(each -> each.key("type").text().equals("Scheduled"))
            .forEach(each -> conditions.add(each.value()));
        conditions.add(
            Plane.tree(
                "{type: FullyApplied, status: 'False', reason: Waiting, message: edit-%d, lastTransitionTime: '2020-01-01T00:00:00Z'}"
                    .formatted(count)));
        Reply written =
            plane.admin.patch(
                binding.path() + "/status",
                Map.of(
                    "metadata",
                        Map.of("resourceVersion", read.at("metadata.resourceVersion").text()),
                    "status", Map.of("conditions", conditions)));
        if (written.ok()) {
          edits.put(binding.name(), "edit-" + count);
        } else if (!written.conflict()) {
          // It may have been made, or not.
          edits.remove(binding.name());
        }
      }
    }
  }
}
