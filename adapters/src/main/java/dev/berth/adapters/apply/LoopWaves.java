package dev.berth.adapters.apply;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.rebalance.ReviewedMoves;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.threads.Futures;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Carries out a plan's waves through a scheduling loop, each as one verified commit. */
public final class LoopWaves {
  /** The decisions that are due, or else the room that they lack. */
  private record WaveCheck(List<Decision> decisions, List<String> lacks) {}

  private final SchedulingLoop loop;
  private final Function<ObjectKey, Optional<KubeObject>> objects;
  private final SavedPlan plan;
  private final Set<String> drained;
  private final @Nullable RolloutPins pins;
  private final Map<ObjectKey, String> digests = new HashMap<>();
  private final List<Decision> written = new ArrayList<>();

  /**
   * @param objects those of the loop's store
   * @param drained the clusters that the plan empties
   * @param pins null where no Karmada acts on the bindings
   */
  public LoopWaves(
      SchedulingLoop loop,
      Function<ObjectKey, Optional<KubeObject>> objects,
      SavedPlan plan,
      Set<String> drained,
      @Nullable RolloutPins pins) {
    this.loop = loop;
    this.objects = objects;
    this.plan = plan;
    this.drained = drained;
    this.pins = pins;
    plan.objects().forEach(each -> digests.put(each.object(), each.digest()));
  }

  /** All that it has committed. */
  public List<Decision> written() {
    return List.copyOf(written);
  }

  /** Commits what is left of a wave, or gives what it waits for. It can be repeated. */
  List<String> carryOut(int number, Wave wave) {
    // Away from the loop first, since a wave may wait through many reports.
    List<String> lacks = lacks(number, List.of(wave), Set.of());
    return lacks.isEmpty() ? commit(number, List.of(wave)) : lacks;
  }

  /**
   * The room that waves lack, if they were made together. It changes nothing.
   *
   * @param number of the first of them, from 1
   * @param uncordoned clusters to take as open
   * @throws HaltException if they are stale
   */
  public List<String> lacks(int number, List<Wave> waves, Set<String> uncordoned) {
    return check(number, waves, fleet(uncordoned), loop.rules()).lacks;
  }

  /**
   * Makes the moves of waves in one commit, or gives what they wait for.
   *
   * @throws HaltException if they are stale
   */
  public List<String> commit(int number, List<Wave> waves) {
    if (pins == null) {
      return commitReviewed(number, waves);
    }
    Fleet fleet = fleet(Set.of());
    List<String> waits = pins.prepare(plan, ahead(number, waves, fleet), fleet);
    waits = waits.isEmpty() ? commitReviewed(number, waves) : waits;
    if (waits.isEmpty()) {
      pins.endWave();
    }
    return waits;
  }

  private List<String> commitReviewed(int number, List<Wave> waves) {
    AtomicReference<WaveCheck> found = new AtomicReference<>(new WaveCheck(List.of(), List.of()));
    List<Decision> made =
        Futures.await(
            loop.commitReviewed(
                (fleet, rules) -> {
                  WaveCheck check = check(number, waves, fleet, rules);
                  found.set(check);
                  return check.decisions;
                }));
    written.addAll(made);
    WaveCheck check = Objects.requireNonNull(found.get());
    return made.size() < check.decisions.size()
        ? List.of("a binding that changed while it was written")
        : check.lacks;
  }

  private WaveCheck check(int number, List<Wave> waves, Fleet fleet, RuleBook rules) {
    if (!rules.hash().equals(plan.rules())) {
      throw stale(number, List.of("the rules have changed since the plan was made"));
    }
    List<Move> ahead = ahead(number, waves, fleet);
    if (ahead.isEmpty()) {
      return new WaveCheck(List.of(), List.of());
    }
    ReviewedMoves reviewedMoves = reviewedMoves(ahead, fleet, rules);
    if (!reviewedMoves.objections().isEmpty()) {
      List<String> whateverTheRoom = reviewedMoves(ahead, unused(fleet), rules).objections();
      if (!whateverTheRoom.isEmpty()) {
        throw stale(number, whateverTheRoom);
      }
      return new WaveCheck(List.of(), reviewedMoves.objections());
    }
    Map<WorkloadId, LayoutDifference> meanwhile = new HashMap<>();
    ahead.forEach(
        move -> meanwhile.put(move.workload(), LayoutDifference.of(move).midway(move.dip())));
    List<String> lacks =
        waves.size() == 1 ? new CapacityCheck(fleet, rules).lacks(meanwhile) : List.of();
    return new WaveCheck(lacks.isEmpty() ? reviewedMoves.decisions() : List.of(), lacks);
  }

  private ReviewedMoves reviewedMoves(List<Move> moves, Fleet fleet, RuleBook rules) {
    return ReviewedMoves.of(
        moves, id -> plan.details(id).toTerm(), drained, undoes(), fleet, rules);
  }

  private boolean undoes() {
    return plan.command().equals(Review.UNDO);
  }

  /** The moves that are still to be made. Once a plan has begun, a deleted binding is no fault. */
  private List<Move> ahead(int number, List<Wave> waves, Fleet fleet) {
    Map<WorkloadId, Workload> workloads = byId(fleet);
    List<Move> ahead = new ArrayList<>();
    List<String> stale = new ArrayList<>();
    for (Wave wave : waves) {
      for (Move move : wave.moves()) {
        Workload now = workloads.get(move.workload());
        if (now == null) {
          if (number == 1 && !undoes()) {
            stale.add(move.workload() + " has been deleted");
          }
        } else if (!made(move, now)) {
          if (new LayoutDifference(now.clusters(), move.from()).none() && unchanged(now.id())) {
            ahead.add(move);
          } else {
            stale.add(now + " has changed");
          }
        }
      }
    }
    if (!stale.isEmpty()) {
      throw stale(number, stale);
    }
    return ahead;
  }

  /** What was pending may have been placed before its room was held. */
  private static boolean made(Move move, Workload now) {
    return new LayoutDifference(now.clusters(), move.to()).none()
        || (move.from().isEmpty() && now.running());
  }

  private boolean unchanged(WorkloadId id) {
    ObjectKey key = ObjectKey.of(id);
    return objects
        .apply(key)
        .filter(now -> SavedPlan.version(now, true).digest().equals(digests.get(key)))
        .isPresent();
  }

  /**
   * The way back from the moves that have been made, and that still stand.
   *
   * @param done how many waves have been carried out
   * @param uncordoned the clusters that going back opens again
   * @param warnings is told of each binding that it leaves out
   */
  public SavedPlan undo(int done, Set<String> uncordoned, Consumer<String> warnings) {
    Fleet fleet = fleet(uncordoned);
    RuleBook rules = loop.rules();
    Map<WorkloadId, Workload> workloads = byId(fleet);
    Set<WorkloadId> leftOut = new HashSet<>(plan.moved());
    for (Wave wave : plan.waves().subList(0, done)) {
      for (Move move : wave.moves()) {
        Workload now = workloads.get(move.workload());
        if (now == null) {
          warnings.accept(UndoPlan.leftOut(move.workload(), "it has been deleted"));
        } else if (now.finished()) {
          warnings.accept(UndoPlan.leftOut(now.id(), "it has finished"));
        } else if (new LayoutDifference(now.clusters(), move.to()).none() && unchanged(now.id())) {
          leftOut.remove(now.id());
        } else if (!new LayoutDifference(now.clusters(), move.from()).none()) {
          warnings.accept(UndoPlan.leftOut(now.id(), "it has changed since it moved"));
        }
      }
    }
    SavedPlan made = plan.without(leftOut);
    NextPassSimulation forecast = new NextPassSimulation(fleet, made.moved(), rules, id -> false);
    return UndoPlan.of(made, forecast, objects, warnings).under(rules.hash());
  }

  private Fleet fleet(Set<String> uncordoned) {
    Fleet fleet = Futures.await(loop.fleet());
    return withClusters(fleet, each -> uncordoned.contains(each.name()) ? opened(each) : each);
  }

  private static Cluster opened(Cluster cluster) {
    Map<String, String> others = new TreeMap<>(cluster.annotations());
    others.remove(Cluster.CORDONED);
    return cluster.toBuilder().annotations(others).build();
  }

  /** The fleet as if all its room were free, so that only what no report can mend is found. */
  private static Fleet unused(Fleet fleet) {
    return withClusters(
        fleet,
        each ->
            each.toBuilder()
                .used(Resources.NONE)
                .nodes(List.of())
                .grades(List.of())
                .quotas(List.of())
                .build());
  }

  private static Fleet withClusters(Fleet fleet, Function<Cluster, Cluster> change) {
    return fleet.withClusters(fleet.clusters().stream().map(change).toList());
  }

  private static Map<WorkloadId, Workload> byId(Fleet fleet) {
    Map<WorkloadId, Workload> workloads = new HashMap<>();
    fleet.workloads().forEach(each -> workloads.put(each.id(), each));
    return workloads;
  }

  private static HaltException stale(int number, List<String> reasons) {
    return new HaltException("wave " + number + " is stale", reasons, false);
  }
}
