package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Presence;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Puts changes in waves. No step counts on room that another step of its wave frees, so the steps
 * of a wave can run in any order. Steps that wait for each other in a ring become one, with dips.
 */
final class Sequencer {
  /** How many of the waiting steps are tried as the start of the smallest ring. */
  private static final int RING_STARTS = 16;

  private final Problem problem;

  private final long[] left;
  private final BitSet yetToMove = new BitSet();
  private final List<List<Step>> waves = new ArrayList<>();
  private final Map<Item, Item> preemptors = new HashMap<>();
  private List<Step> waiting;
  private boolean sound = true;

  Sequencer(Problem problem, @Nullable Party[] parties, List<Change> changes) {
    this.problem = problem;

    left = new long[problem.supply().rows()];
    Arrays.setAll(left, problem.supply()::room);
    changes.forEach(change -> yetToMove.set(change.item().index()));
    waiting = steps(parties, changes);
    while (sound && !waiting.isEmpty()) {
      List<Step> wave = ready();
      run(wave.isEmpty() ? List.of(ring()) : wave);
    }
  }

  /** False if the changes overdraw a row, or stop a workload whose place nothing takes. */
  boolean sound() {
    return sound;
  }

  List<List<Step>> waves() {
    return waves;
  }

  int forcedDips() {
    return (int) waves.stream().flatMap(List::stream).flatMap(Step::forcedToDip).count();
  }

  /** Whether a ring stops one that must not dip. */
  boolean dipsTheProtected() {
    return waves.stream()
        .flatMap(List::stream)
        .flatMap(Step::forcedToDip)
        .anyMatch(Item::neverDips);
  }

  Item preemptorOf(Item victim) {
    return Objects.requireNonNull(preemptors.get(victim));
  }

  /** A party is one step, and so are victims with what takes their place. */
  private List<Step> steps(@Nullable Party[] parties, List<Change> changes) {
    Map<Integer, List<Change>> byParty = new LinkedHashMap<>();
    ToIntFunction<Change> partyOf =
        change -> {
          Party party = parties[change.item().index()];
          return party == null ? change.item().index() : party.index();
        };
    changes.forEach(
        change ->
            byParty
                .computeIfAbsent(partyOf.applyAsInt(change), key -> new ArrayList<>())
                .add(change));
    List<Change> victims = changes.stream().filter(Change::preempted).toList();
    List<Change> entitled =
        victims.isEmpty()
            ? List.of()
            : changes.stream()
                .filter(
                    change ->
                        !change.preempted()
                            && Change.said(problem, change.item(), Verdict.Preempt.class))
                .toList();
    Map<Change, Change> takers = new LinkedHashMap<>();
    for (Change victim : victims) {
      List<Change> party = Objects.requireNonNull(byParty.get(partyOf.applyAsInt(victim)));
      entitled.stream()
          .filter(
              each ->
                  each.item().priority() > victim.item().priority()
                      && party.stream().anyMatch(peer -> takesPlace(each, peer)))
          .max(Comparator.comparing(each -> claims(each, victim)))
          .ifPresentOrElse(taker -> takers.put(victim, taker), () -> sound = false);
    }
    takers.forEach(
        (victim, taker) -> {
          preemptors.put(victim.item(), taker.item());
          List<Change> theirs = Objects.requireNonNull(byParty.get(partyOf.applyAsInt(victim)));
          List<Change> joint = Objects.requireNonNull(byParty.get(partyOf.applyAsInt(taker)));
          if (!joint.contains(victim)) {
            joint.addAll(theirs);
            theirs.forEach(each -> byParty.put(partyOf.applyAsInt(each), joint));
          }
        });
    Set<List<Change>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    return byParty.values().stream()
        .filter(seen::add)
        .map(Step::new)
        .sorted(Comparator.comparing(step -> !step.frees()))
        .toList();
  }

  private static boolean takesPlace(Change taker, Change victim) {
    return victim.preempted()
        && Arrays.stream(victim.rows()).anyMatch(row -> taker.amountOf(row) > 0);
  }

  /** Whether the taker would not fit without room such as the victim's. */
  private boolean claims(Change taker, Change victim) {
    return Arrays.stream(victim.rows()).anyMatch(row -> taker.amountOf(row) > left[row]);
  }

  /** What only arrives leaves room for the moves that still wait, lest it lock them into a ring. */
  private List<Step> ready() {
    long[] unclaimed = left.clone();
    long[] kept = new long[left.length];
    List<Step> wave = new ArrayList<>();
    List<Step> later = new ArrayList<>();
    for (Step step : waiting) {
      boolean frees = step.frees();
      if (step.lacks(unclaimed, frees ? null : kept) < 0 && blocker(step) == null) {
        step.addNeeds(unclaimed, -1);
        wave.add(step);
      } else {
        step.addNeeds(kept, frees ? 1 : 0);
        later.add(step);
      }
    }
    waiting = later;
    return wave;
  }

  private void run(List<Step> wave) {
    waves.add(wave);
    for (Step step : wave) {
      for (Change change : step.changes()) {
        yetToMove.clear(change.item().index());
        for (int k = 0; k < change.rows().length; k++) {
          left[change.rows()[k]] = Amounts.plus(left[change.rows()[k]], -change.amounts()[k]);
        }
      }
    }
  }

  /** An anti-affinity peer that would still run where one of the step's items starts. */
  private @Nullable Item blocker(Step step) {
    for (int i = 0; i < step.changes().size(); i++) {
      Change change = step.changes().get(i);
      for (Group group : change.item().groups()) {
        Presence arriving =
            group.hard() && !group.together() ? group.presence(change.item(), change.to()) : null;
        for (Item peer : arriving == null ? List.<Item>of() : group.members()) {
          if (yetToMove.get(peer.index())
              && peer.index() != change.item().index()
              && Objects.requireNonNull(arriving)
                  .added()
                  .intersects(group.domains().covering(peer.current().clusters()))) {
            int position = positionOf(peer, step);
            if (position < 0 || !(step.dips(i) || step.dips(position))) {
              return peer;
            }
          }
        }
      }
    }
    return null;
  }

  private static int positionOf(Item item, Step step) {
    return IntStream.range(0, step.changes().size())
        .filter(at -> step.changes().get(at).item().equals(item))
        .findFirst()
        .orElse(-1);
  }

  /** The fewest waiting steps found that can run together, with as few dips as it takes. */
  private Step ring() {
    List<Step> smallest = waiting;
    for (Step start : waiting.subList(0, Math.min(RING_STARTS, waiting.size()))) {
      List<Step> ring = start.frees() ? closure(start, smallest.size()) : null;
      smallest = ring == null ? smallest : ring;
    }
    Set<Step> taken = new HashSet<>(smallest);
    waiting = waiting.stream().filter(step -> !taken.contains(step)).toList();
    Step joint = allDipping(smallest);
    sound &= joint.lacks(left, null) < 0;
    // What runs nothing yet can start last at no cost, and the bulkiest are the worst to stop.
    IntStream.range(0, joint.changes().size())
        .boxed()
        .filter(at -> !joint.changes().get(at).dips())
        .sorted(
            Comparator.comparing((Integer at) -> !joint.changes().get(at).frees())
                .thenComparing(at -> !joint.changes().get(at).item().neverDips())
                .thenComparingLong(at -> -(long) joint.changes().get(at).item().priority())
                .thenComparingLong(at -> -joint.changes().get(at).to().total()))
        .forEach(
            at -> {
              joint.dip(at, false);
              if (joint.lacks(left, null) >= 0 || blocker(joint) != null) {
                joint.dip(at, true);
              }
            });
    return joint;
  }

  /** The step and those that have to make way for it; null if they come to {@code limit}. */
  private @Nullable List<Step> closure(Step start, int limit) {
    Set<Step> ring = new LinkedHashSet<>(List.of(start));
    while (ring.size() < limit) {
      Step joint = allDipping(ring);
      int row = joint.lacks(left, null);
      Item peer = row < 0 ? blocker(joint) : null;
      if (row < 0 && peer == null) {
        return List.copyOf(ring);
      }
      Optional<Step> next =
          waiting.stream()
              .filter(
                  step ->
                      !ring.contains(step)
                          && (peer == null ? step.amountOf(row) < 0 : positionOf(peer, step) >= 0))
              .min(Comparator.comparingLong(step -> peer == null ? step.amountOf(row) : 0));
      if (next.isEmpty()) {
        return null;
      }
      ring.add(next.get());
    }
    return null;
  }

  private static Step allDipping(Collection<Step> steps) {
    Step joint = new Step(steps.stream().flatMap(step -> step.changes().stream()).toList());
    joint.dipAll();
    return joint;
  }
}
