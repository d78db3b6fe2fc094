package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.clusters;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Preemption and gangs on a control plane, which has no transaction. */
class PreemptionIT {
  @Test
  void aBorrowerLosesItsClusterToATeamWithinItsGuarantee(@TempDir Path folder) throws IOException {
    Plane plane = Plane.empty();
    plane.namespace("guest");
    plane.namespace("speech");
    plane.cluster("a", 10, "");
    Plane.write(folder.resolve("teams.data.yaml"), "speech: {guarantee: {cpu: 5}}");
    Bound older = new Bound(plane, "guest", "a").settled(5, BY_ROOM, "[{name: a, replicas: 5}]");
    Bound newer = new Bound(plane, "guest", "b").settled(5, BY_ROOM, "[{name: a, replicas: 5}]");
    plane.reportUse("a", 10);
    try (Replica berth =
        new Replica(
            plane, "--write", "--leader-elect=false", "--library=fair-share", "--rules", folder)) {
      berth.awaitIdle(2);

      Bound claimant = new Bound(plane, "speech", "train").create(4, BY_ROOM);

      assertThat(clusters(claimant.scheduled())).isEqualTo("a:4");
      assertThat(clusters(newer.failed("Unschedulable"))).isEmpty();
      assertThat(clusters(older.get())).isEqualTo("a:5");
      berth.awaitIdle(3);
      assertThat(berth.get("/v1/decisions").toString()).contains("preempted by speech/train");
    }
  }

  private static Bound member(Plane plane, String name) {
    return new Bound(plane, "quota", name);
  }

  private static String gang(String name, String note) {
    return "metadata: {labels: {berth.dev/gang: %s}, annotations: {berth.dev/gang-write: %s}}"
        .formatted(name, note.isEmpty() ? "null" : "'" + note + "'");
  }

  private static String on(int replicas) {
    return "[{name: a, replicas: " + replicas + "}]";
  }

  @Test
  void aGangIsStoppedWholeOrNotAtAll(@TempDir Path folder) throws Exception {
    Plane plane = Plane.empty();
    plane.namespace("quota");
    plane.namespace("speech");
    plane.cluster("a", 10, "");
    Plane.write(folder.resolve("teams.data.yaml"), "speech: {guarantee: {cpu: 10}}");
    Bound large = member(plane, "a").settled(7, BY_ROOM, on(7), gang("g", ""));
    Bound small = member(plane, "b").settled(3, BY_ROOM, on(3), gang("g", ""));
    plane.reportUse("a", 10);
    try (QuotaWebhook hook = new QuotaWebhook(plane);
        Replica berth =
            new Replica(
                plane,
                "--write",
                "--leader-elect=false",
                "--library=fair-share",
                "--rules",
                folder)) {
      hook.awaitRefusing(large);
      berth.awaitIdle(2);

      // Without the large one the namespace is within the limit, and without the small one not.
      Bound first = new Bound(plane, "speech", "a").create(4, BY_ROOM, gang("h", ""));
      first.failed("Unschedulable");
      assertThat(List.of(large.get(), small.get()))
          .allMatch(each -> each.at("/metadata/generation").asInt() == 1);

      hook.limit = 10;
      small.scheduled();
      Bound second = new Bound(plane, "speech", "b").create(4, BY_ROOM, gang("h", ""));

      for (Bound claimant : List.of(first, second)) {
        assertThat(clusters(claimant.scheduled())).isEqualTo("a:4");
      }
      for (Bound victim : List.of(large, small)) {
        assertThat(clusters(victim.get())).isEmpty();
        assertThat(note(victim)).startsWith("{\"version\":1,").doesNotContain("started");
      }
      assertThat(note(first)).contains(shortUid(second));
    }
  }

  private static String note(Bound member) {
    return member.get().at("/metadata/annotations").path("berth.dev/gang-write").asText();
  }

  private static String shortUid(Bound member) {
    return member.get().at("/metadata/uid").asText().substring(0, 8);
  }

  /** Each gang is left as a crash, or as no crash, would leave it: one runs and one does not. */
  @Test
  void aGangThatACrashHasSplitIsCompletedOrUndone() throws IOException {
    Plane plane = Plane.empty();
    plane.namespace("quota");
    plane.cluster("a", 10, "");
    String note = "{\"version\": %d, \"time\": \"2021-01-01T00:00:00Z\", \"started\": [%s]}";
    Map<String, Bound> waiting =
        Map.of(
            "fits",
            member(plane, "fits-1").create(2, BY_ROOM, gang("fits", "")),
            "start",
            member(plane, "start-1").create(11, BY_ROOM, gang("start", "")),
            "stop",
            member(plane, "stop-1").create(11, BY_ROOM, gang("stop", note.formatted(1, ""))),
            "newer",
            member(plane, "newer-1").create(11, BY_ROOM, gang("newer", note.formatted(2, ""))),
            "late",
            member(plane, "late-1").create(11, BY_ROOM, gang("late", "")));
    Map<String, Bound> running = new HashMap<>();
    waiting.forEach(
        (name, peer) -> {
          String started = Set.of("fits", "start").contains(name) ? shortUid(peer) : "0000";
          running.put(
              name,
              member(plane, name + "-0")
                  .settled(1, BY_ROOM, on(1), gang(name, note.formatted(1, '"' + started + '"'))));
        });
    plane.reportUse("a", 5);

    try (Replica berth = new Replica(plane, "--write", "--leader-elect=false")) {
      assertThat(clusters(waiting.get("fits").scheduled())).isEqualTo("a:2");
      running.get("start").await(each -> clusters(each).isEmpty());
      running.get("stop").await(each -> clusters(each).isEmpty());
      berth.awaitIdle(10);

      for (String kept : List.of("fits", "late", "newer")) {
        assertThat(clusters(running.get(kept).get())).as(kept).isEqualTo("a:1");
      }
    }
  }
}
