package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.COPIED;
import static dev.berth.api.live.Bound.EVEN;
import static dev.berth.api.live.Bound.on;
import static dev.berth.api.live.Plane.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The way in: a shadow first, then writing, with nothing moved. */
class TakeoverIT {
  private static final int SETTLED = 1000;
  private static final String THEIRS = "spec: {schedulerName: default-scheduler}";

  @Test
  void aShadowWritesNothingAndATakeoverMovesNothing() throws IOException {
    Plane plane = Plane.empty();
    plane.namespace("old");
    List.of("a", "b", "c").forEach(name -> plane.cluster(name, 10_000, ""));
    plane.cluster("tiny", 2, "");
    plane.cluster("lone", 2, "");
    // Lopsided and out of name order, so that placing any afresh would show.
    Plane.inParallel(
        IntStream.range(0, SETTLED).boxed().toList(),
        at -> {
          Bound binding = new Bound(plane, "old", "app-" + at);
          if (at % 4 == 0) {
            binding.settled(
                2, on("a, b") + COPIED, "[{name: b, replicas: 2}, {name: a, replicas: 2}]", THEIRS);
          } else {
            binding.settled(
                6,
                on("a, b, c") + BY_ROOM,
                "[{name: c, replicas: 5}, {name: a, replicas: 1}]",
                THEIRS);
          }
        });
    Map<String, JsonNode> before = byName(plane);

    shadow(plane);

    long offset = plane.auditOffset();
    Bound fresh = new Bound(plane, "old", "fresh").create(1, on("a") + EVEN, THEIRS);
    Bound optedIn = new Bound(plane, "old", "opted-in").create(1, on("a") + EVEN);
    try (Replica berth =
        new Replica(plane, "--write", "--scheduler-name=default-scheduler,berth")) {
      fresh.scheduled();
      optedIn.scheduled();
      berth.awaitIdle(SETTLED + 2);
      assertThat(
              plane
                  .get(Plane.LEASES.path("karmada-system", "karmada-scheduler"))
                  .at("/spec/holderIdentity")
                  .asText())
          .isNotEmpty();
      berth.stop();
    }
    assertThat(byName(plane)).containsAllEntriesOf(before);
    assertThat(plane.requestsSince(offset))
        .filteredOn(each -> each.get("requestURI").asText().contains("/resourcebindings/"))
        .isNotEmpty()
        .allMatch(each -> each.at("/objectRef/name").asText().matches("fresh|opted-in"));
  }

  private static void shadow(Plane plane) throws IOException {
    long offset = plane.auditOffset();
    Bound agreed = new Bound(plane, "old", "agreed");
    Bound overbooked = new Bound(plane, "old", "overbooked");
    Bound stuck = new Bound(plane, "old", "stuck");
    try (Replica berth = new Replica(plane)) {
      berth.awaitIdle(SETTLED);
      assertThat(berth.get("/v1/status").get("mode").asText()).isEqualTo("shadow");
      assertThat(berth.get("/v1/differences").get("total").asInt()).isZero();

      // The test plays the scheduler in charge, which does not look at room for fixed weights.
      agreed
          .create(2, on("a, b") + EVEN, THEIRS)
          .spec("clusters: [{name: b, replicas: 1}, {name: a, replicas: 1}]");
      overbooked
          .create(8, on("a, tiny") + EVEN, THEIRS)
          .spec("clusters: [{name: a, replicas: 4}, {name: tiny, replicas: 4}]");
      stuck.create(1, on("c") + EVEN, THEIRS);
      eventually(
          () ->
              assertThat(
                      berth
                          .get("/v1/differences")
                          .get("items")
                          .valueStream()
                          .map(TakeoverIT::brief))
                  .containsExactly("overbooked Pending [a:4 tiny:4] []", "stuck Placed [] [c:1]"));

      JsonNode first = berth.get("/v1/differences?limit=1");
      assertThat(first.get("total").asInt()).isEqualTo(2);
      assertThat(first.at("/items/0/reason").asText()).contains("tiny", "cpu");
      assertThat(
              berth.get("/v1/differences?continue=" + first.get("continue").asText()).get("items"))
          .hasSize(1);
      assertThat(berth.call("POST", stuck.route() + "/suspend", "", 409).get("detail").asText())
          .contains("--write");
      Bound alone = new Bound(plane, "old", "alone");
      alone.settled(1, on("lone") + EVEN, "[{name: lone, replicas: 1}]", THEIRS);
      eventually(() -> berth.get(alone.route()));
      Views views = new Views(plane, berth);
      views.check(alone, "lone");
      String job = views.job("rebalance", "{}").get("id").asText();
      assertThat(berth.call("POST", "/v1/jobs/" + job + "/apply", "", 409).get("detail").asText())
          .contains("--write");
      Stream.of(agreed, overbooked, stuck, alone).forEach(each -> plane.delete(each.path()));
      eventually(() -> assertThat(berth.get("/v1/differences").get("items")).isEmpty());
      berth.stop();
    }
    assertThat(plane.requestsSince(offset))
        .extracting(each -> each.get("verb").asText())
        .contains("list")
        .isSubsetOf("get", "list", "watch");
  }

  private static String brief(JsonNode difference) {
    return "%s %s [%s] [%s]"
        .formatted(
            difference.get("name").asText(),
            difference.get("status").asText(),
            Bound.shares(difference.get("actual")),
            Bound.shares(difference.get("berth")));
  }

  private static Map<String, JsonNode> byName(Plane plane) {
    return plane.bindings().stream()
        .collect(Collectors.toMap(each -> each.at("/metadata/name").asText(), each -> each));
  }
}
