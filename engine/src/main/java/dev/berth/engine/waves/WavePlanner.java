package dev.berth.engine.waves;

import dev.berth.engine.problem.AffinityComponent;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.MemberDomains;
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
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Puts changes in waves. No step counts on room that another step of its wave frees, so the steps
 * of a wave can run in any order. Steps that wait for each other in a ring become one, with dips.
 */
public final class WavePlanner {
  /** How many of the waiting steps are tried as the start of the smallest ring. */
  private static final int RING_STARTS = 16;

  private final Problem problem;

  private final long[] left;
  private final BitSet yetToMove = new BitSet();
  private final List<List<WaveStep>> waves = new ArrayList<>();
  private final Map<Item, Item> preemptors = new HashMap<>();
  private final List<Item> forcedToDip = new ArrayList<>();
  private List<WaveStep> waiting;
  private final boolean inTurn;
  private boolean sound = true;

  /**
   * As few waves as it finds. Where that ends in a ring, it also tries the order of {@code turns},
   * in which a search has made the changes, since a step that goes early can take another's room.
   */
  public static WavePlanner of(
      Problem problem,
      @Nullable AffinityComponent[] components,
      List<Change> changes,
      ToLongFunction<Item> turns) {
    WavePlanner eager = new WavePlanner(problem, components, changes, false);
    if (eager.forcedDips() == 0) {
      return eager;
    }
    WavePlanner inTurn =
        new WavePlanner(
            problem,
            components,
            changes.stream()
                .sorted(Comparator.comparingLong(change -> turns.applyAsLong(change.item())))
                .toList(),
            true);
    return inTurn.sound && inTurn.forcedDips() < eager.forcedDips() ? inTurn : eager;
  }

  private WavePlanner(
      Problem problem,
      @Nullable AffinityComponent[] components,
      List<Change> changes,
      boolean inTurn) {
    this.inTurn = inTurn;
    this.problem = problem;

    left = new long[problem.supply().rows()];
    Arrays.setAll(left, problem.supply()::room);
    changes.forEach(change -> yetToMove.set(change.item().index()));
    waiting = steps(components, changes);
    while (sound && !waiting.isEmpty()) {
      List<WaveStep> wave = ready();
      run(wave.isEmpty() ? List.of(ring()) : wave);
    }
  }

  Problem problem() {
    return problem;
  }

  /** False if the changes overdraw a row, or stop a workload whose place nothing takes. */
  public boolean sound() {
    return sound;
  }

  List<List<WaveStep>> waves() {
    return waves;
  }

  public int forcedDips() {
    return forcedToDip.size();
  }

  /** Whether a ring stops one that must not dip. */
  public boolean dipsTheProtected() {
    return forcedToDip.stream().anyMatch(Item::neverDips);
  }

  Item preemptorOf(Item victim) {
    return Objects.requireNonNull(preemptors.get(victim));
  }

  /** A component is one step, and so are victims with what takes their place. */
  private List<WaveStep> steps(@Nullable AffinityComponent[] components, List<Change> changes) {
    Map<Integer, List<Change>> byParty = new LinkedHashMap<>();
    ToIntFunction<Change> partyOf =
        change -> {
          AffinityComponent component = components[change.item().index()];
          return component == null ? change.item().index() : component.index();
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
                            && problem
                                .rulings()
                                .binds(change.item().workload(), Verdict.Preempt.class))
                .toList();
    Map<Change, Change> takers = new LinkedHashMap<>();
    for (Change victim : victims) {
      List<Change> component = Objects.requireNonNull(byParty.get(partyOf.applyAsInt(victim)));
      entitled.stream()
          .filter(
              each ->
                  each.item().priority() > victim.item().priority()
                      && component.stream().anyMatch(peer -> takesPlace(each, peer)))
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
        .filter(party -> party.size() == 1 || seen.add(party))
        .map(WaveStep::new)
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
  private List<WaveStep> ready() {
    long[] unclaimed = left.clone();
    long[] kept = new long[left.length];
    List<WaveStep> wave = new ArrayList<>();
    List<WaveStep> later = new ArrayList<>();
    for (WaveStep step : waiting) {
      boolean frees = step.frees();
      if (step.lacks(unclaimed, frees && !inTurn ? null : kept) < 0 && blocker(step) == null) {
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

  private void run(List<WaveStep> wave) {
    waves.add(wave);
    for (WaveStep step : wave) {
      for (Change change : step.changes()) {
        yetToMove.clear(change.item().index());
        for (int k = 0; k < change.rows().length; k++) {
          left[change.rows()[k]] = Amounts.plus(left[change.rows()[k]], -change.amounts()[k]);
        }
      }
    }
  }

  /** An anti-affinity peer that would still run where one of the step's items starts. */
  private @Nullable Item blocker(WaveStep step) {
    for (int i = 0; i < step.changes().size(); i++) {
      Change change = step.changes().get(i);
      for (Group group : change.item().groups()) {
        MemberDomains arriving =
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

  private static int positionOf(Item item, WaveStep step) {
    return IntStream.range(0, step.changes().size())
        .filter(at -> step.changes().get(at).item().equals(item))
        .findFirst()
        .orElse(-1);
  }

  /** The fewest waiting steps found that can run together, with as few dips as it takes. */
  private WaveStep ring() {
    List<WaveStep> smallest = waiting;
    for (WaveStep start : waiting.subList(0, Math.min(RING_STARTS, waiting.size()))) {
      List<WaveStep> ring = start.frees() ? closure(start, smallest.size()) : null;
      smallest = ring == null ? smallest : ring;
    }
    Set<WaveStep> taken = new HashSet<>(smallest);
    waiting = waiting.stream().filter(step -> !taken.contains(step)).toList();
    WaveStep joint = allDipping(smallest);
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
    joint.forcedToDip().forEach(forcedToDip::add);
    return joint;
  }

  /** The step and those that have to make way for it; null if they come to {@code limit}. */
  private @Nullable List<WaveStep> closure(WaveStep start, int limit) {
    Set<WaveStep> ring = new LinkedHashSet<>(List.of(start));
    while (ring.size() < limit) {
      WaveStep joint = allDipping(ring);
      int row = joint.lacks(left, null);
      Item peer = row < 0 ? blocker(joint) : null;
      if (row < 0 && peer == null) {
        return List.copyOf(ring);
      }
      Optional<WaveStep> next =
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

  private static WaveStep allDipping(Collection<WaveStep> steps) {
    WaveStep joint = new WaveStep(steps.stream().flatMap(step -> step.changes().stream()).toList());
    joint.dipAll();
    return joint;
  }
}
