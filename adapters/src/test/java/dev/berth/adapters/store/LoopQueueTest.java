package dev.berth.adapters.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.loop.Store;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.QueuePlace;
import dev.berth.engine.rules.RuleBook;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Gangs and the order of admission, with jobs that arrive one request at a time on 10 cores. */
class LoopQueueTest {
  private static final RuleBook OLDEST_FIRST = RuleLoader.load(List.of(), List.of("oldest-first"));

  @TempDir Path folder;

  private static String job(String name, int cpu, String metadata) {
    return Desk.binding(name, 1, Integer.toString(cpu))
        .replace("metadata: {", "metadata: {" + metadata);
  }

  private static String member(String gang, int index, int size, int cpu) {
    return job(
        gang + "-" + index,
        cpu,
        "labels: {berth.dev/gang: %s}, annotations: {berth.dev/gang-size: '%d'}, "
            .formatted(gang, size));
  }

  private Desk desk(RuleBook rules, Function<ObjectStore, Store> between) {
    Desk desk = new Desk(folder, rules, ObjectStore.HISTORY, between);
    desk.report(-1);
    return desk;
  }

  private static List<String> running(Desk desk) {
    do {
      desk.loop.submit(List.of()).join();
    } while (desk.loop.state().backlog() > 0);
    return desk.loop.state().bindings().values().stream()
        .map(FleetState.Entry::workload)
        .filter(Workload::running)
        .map(Workload::name)
        .toList();
  }

  private static QueuePlace place(Desk desk, String name) {
    FleetState state = desk.loop.state();
    return state.placeOf(state.bindings().get(id(name)).latest());
  }

  private static WorkloadId id(String name) {
    return new WorkloadId("ns", name);
  }

  private static void arrive(Desk desk, String yaml) {
    desk.passMinutes(1);
    desk.apply(yaml);
  }

  @Test
  void aGangStartsWithItsLastMemberAlsoAfterARestart() {
    try (Desk desk = desk(RuleBook.builtIn(), store -> store)) {
      desk.apply(member("g", 0, 3, 3));
      assertThat(desk.apply(member("g", 1, 3, 3)).get(0).reason())
          .isEqualTo("its gang ns/g has 2 of its 3 members");
    }
    try (Desk desk = new Desk(folder)) {
      assertThat(running(desk)).isEmpty();
      desk.apply(member("g", 2, 3, 3));
      assertThat(running(desk)).containsExactly("g-0", "g-1", "g-2");
    }
  }

  @Test
  void theRestStartOnceAMemberThatCannotFitIsDeleted() {
    try (Desk desk = desk(RuleBook.builtIn(), store -> store)) {
      desk.apply(member("g", 0, 1, 3) + member("g", 1, 1, 11));
      assertThat(running(desk)).isEmpty();
      desk.delete("g-1");
      assertThat(running(desk)).containsExactly("g-0");
    }
  }

  @Test
  void noMemberIsWrittenIfAnotherChangesMeanwhile() {
    AtomicBoolean once = new AtomicBoolean();
    Function<ObjectStore, Store> deleting =
        store ->
            commit -> {
              if (commit.writes().stream().anyMatch(each -> each.decision().changed())
                  && !once.getAndSet(true)) {
                store.delete(ObjectKey.of(id("g-1")), "");
              }
              return store.commit(commit);
            };
    try (Desk desk = desk(RuleBook.builtIn(), deleting)) {
      desk.apply(member("g", 0, 2, 3) + member("g", 1, 2, 3));

      assertThat(once).isTrue();
      assertThat(running(desk)).isEmpty();
    }
  }

  @Test
  void roomIsKeptForAWholeGangThatHasWaited() {
    try (Desk desk = desk(RuleBook.builtIn(), store -> store)) {
      desk.apply(job("a", 5, "") + job("b", 5, ""));
      desk.apply(member("g", 0, 2, 4) + member("g", 1, 2, 4));
      desk.passMinutes(6);
      desk.delete("a");
      desk.apply(job("small", 1, ""));
      assertThat(running(desk)).containsExactly("b");
      desk.delete("b");
      assertThat(running(desk)).containsExactly("g-0", "g-1", "small");
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void randomArrivalsNeverSplitAGang(long seed) {
    Random random = new Random(seed);
    Map<String, Integer> sizes = new TreeMap<>();
    List<String> unsent = new ArrayList<>();
    Set<String> started = new HashSet<>();
    try (Desk desk = desk(seed % 2 == 0 ? OLDEST_FIRST : RuleBook.builtIn(), store -> store)) {
      for (int step = 0; step < 70; step++) {
        if (unsent.size() < 4) {
          String gang = "g" + step;
          int size = 1 + random.nextInt(4);
          sizes.put(gang, size);
          IntStream.range(0, size)
              .forEach(i -> unsent.add(member(gang, i, size, 1 + random.nextInt(3))));
        }
        arrive(desk, unsent.remove(random.nextInt(unsent.size())));
        List<String> now = running(desk);
        if (!now.isEmpty() && random.nextInt(3) == 0) {
          String ending = gangOf(now.get(random.nextInt(now.size())));
          now.stream().filter(each -> gangOf(each).equals(ending)).forEach(desk::delete);
        }
        Map<String, Long> counts =
            running(desk).stream()
                .collect(Collectors.groupingBy(LoopQueueTest::gangOf, Collectors.counting()));
        assertThat(counts)
            .allSatisfy((gang, count) -> assertThat(count).isEqualTo((long) sizes.get(gang)));
        started.addAll(counts.keySet());
      }
    }
    assertThat(started.stream().filter(gang -> sizes.get(gang) > 1)).hasSizeGreaterThan(5);
  }

  private static String gangOf(String member) {
    return member.substring(0, member.indexOf('-'));
  }

  @Test
  void theOldestIsNotStarvedAndOthersBackfillWhatItCannotUse() {
    try (Desk desk = desk(OLDEST_FIRST, store -> store)) {
      desk.apply(job("a", 5, "") + job("b", 4, ""));
      arrive(desk, job("large", 10, ""));
      arrive(desk, job("small", 1, ""));
      assertThat(running(desk)).containsExactly("a", "b");
      assertThat(place(desk, "small"))
          .isEqualTo(new QueuePlace(2, 2, List.of(id("large")), id("large")));
      assertThat(place(desk, "a")).isNull();

      desk.apply(Desk.cluster(1, -1).replace("paris", "ohio"));
      assertThat(running(desk)).containsExactly("a", "b", "small");

      arrive(desk, job("later", 2, ""));
      desk.delete("a");
      assertThat(running(desk)).containsExactly("b", "small");
      desk.delete("b");
      assertThat(running(desk)).containsExactly("large", "small");
    }
  }

  @Test
  void aBackdatedJobWinsNothingAlsoAfterARestart() {
    String backdated = job("cheat", 10, "creationTimestamp: '2001-01-01T00:00:00Z', ");
    try (Desk desk = desk(RuleBook.builtIn(), store -> store)) {
      desk.apply(job("a", 10, ""));
      arrive(desk, job("honest", 10, ""));
      arrive(desk, backdated);
      arrive(desk, backdated.replace("2001", "2000"));
      assertThat(place(desk, "cheat").behind()).containsExactly(id("honest"));
    }
    try (Desk desk = new Desk(folder)) {
      desk.delete("a");
      assertThat(running(desk)).containsExactly("honest");
    }
  }
}
