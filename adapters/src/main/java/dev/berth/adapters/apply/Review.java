package dev.berth.adapters.apply;

import dev.berth.adapters.apply.BindingMoves.Stage;
import dev.berth.adapters.apply.Pinning.Use;
import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.live.Export;
import dev.berth.adapters.saved.ObjectVersion;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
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
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A saved plan beside a control plane: what is left of it, and whether that may be done. */
public final class Review {
  /** The command of a plan that takes another back. */
  public static final String UNDO = "undo";

  final SavedPlan plan;
  final CapacityCheck room;
  final Pinning pinning;

  private final Export export;
  private final NextPassSimulation forecast;
  private final RuleRecheck restraints;
  private final Map<WorkloadId, BindingMoves> movesByBinding = new HashMap<>();
  private final Map<WorkloadId, Workload> workloads = new HashMap<>();

  private final Set<WorkloadId> deleted = new TreeSet<>();

  /** What each object has to be, as the server gives it. */
  private final Map<ObjectKey, String> digests = new HashMap<>();

  /** Bindings of another scheduler than {@code schedulerName} count as karmada-scheduler's. */
  public Review(SavedPlan saved, Export export, RuleBook rules, String schedulerName) {
    this.export = export;
    movesByBinding.putAll(BindingMoves.of(saved.waves()));
    // A binding that is gone has nothing left to move, or to take back.
    if (saved.command().equals(UNDO)
        || moves(saved.waves()).anyMatch(move -> stage(move) != Stage.AHEAD)) {
      saved.objects().stream()
          .map(ObjectVersion::object)
          .filter(key -> key.role() == ObjectKey.Role.BINDING && export.get(key).isEmpty())
          .forEach(key -> deleted.add(key.id()));
    }
    movesByBinding.keySet().removeAll(deleted);
    plan = saved.without(deleted);
    Snapshot snapshot = SnapshotReader.read(List.of(export.source()), () -> rules);
    Fleet fleet = snapshot.fleet();
    room = new CapacityCheck(fleet, rules);
    pinning = new Pinning(fleet, movesByBinding, this::binding);
    restraints = new RuleRecheck(fleet.clusters(), rules, voluntary());
    fleet.workloads().forEach(each -> workloads.put(each.id(), each));
    // A plan has seen a binding as it is stored or, given its template, as its policy makes it.
    Set<ObjectVersion> differing = new HashSet<>(plan.stale(snapshot));
    for (ObjectVersion each : plan.objects()) {
      digests.put(
          each.object(),
          export
              .get(each.object())
              .filter(stored -> !differing.contains(each))
              .map(stored -> version(stored).digest())
              .orElse(each.digest()));
    }
    Set<WorkloadId> involved =
        digests.keySet().stream()
            .filter(key -> key.role() == ObjectKey.Role.BINDING)
            .map(ObjectKey::id)
            .collect(Collectors.toSet());
    Predicate<WorkloadId> karmadas =
        id ->
            binding(id)
                .filter(live -> BindingFields.scheduler(live.object()).equals(schedulerName))
                .isEmpty();
    forecast = new NextPassSimulation(fleet, involved, rules, karmadas);
  }

  /** Any other plan does what a failure or an owner has asked for. */
  private boolean voluntary() {
    return plan.command().equals("rebalance") || plan.command().equals("migrate");
  }

  private static Stream<Move> moves(List<Wave> waves) {
    return waves.stream().flatMap(wave -> wave.moves().stream());
  }

  private boolean moves(ObjectKey key) {
    return key.role() == ObjectKey.Role.BINDING && movesByBinding.containsKey(key.id());
  }

  private ObjectVersion version(KubeObject object) {
    return SavedPlan.version(object, moves(object.key()));
  }

  Optional<LiveBinding> binding(WorkloadId id) {
    return export.get(ObjectKey.of(id)).map(LiveBinding::new);
  }

  Optional<LiveDependency> dependency(Use use) {
    return binding(use.dependency()).map(LiveDependency::new);
  }

  private BindingMoves bindingMoves(WorkloadId id) {
    return Objects.requireNonNull(movesByBinding.get(id));
  }

  Workload workload(WorkloadId id) {
    return Objects.requireNonNull(workloads.get(id));
  }

  /** A binding that has strayed counts as ahead, where it is found to be stale. */
  Stage stage(Move move, LiveBinding live) {
    return bindingMoves(move.workload()).stage(move, live).orElse(Stage.AHEAD);
  }

  Stage stage(Move move) {
    return binding(move.workload()).map(live -> stage(move, live)).orElse(Stage.AHEAD);
  }

  /** Whether the object is as it was planned with, but for what a move changes. */
  boolean unchanged(KubeObject object) {
    return version(object).digest().equals(digests.get(object.key()));
  }

  /** The bindings that are left out because they no longer exist. */
  public List<WorkloadId> deleted() {
    return List.copyOf(deleted);
  }

  /** The plan's waves, without the moves that are over. */
  public List<Wave> remaining() {
    return waves(move -> !over(move));
  }

  /**
   * Only the moves under way, if any needs a second write or has pins. Even a stale plan owes them
   * that.
   */
  public List<Wave> unfinished() {
    return moves(plan.waves())
            .anyMatch(
                move -> stage(move) == Stage.HELD || (stage(move) == Stage.MADE && pinned(move)))
        ? waves(move -> stage(move) != Stage.AHEAD && !over(move))
        : List.of();
  }

  private List<Wave> waves(Predicate<Move> wanted) {
    return plan.waves().stream()
        .map(wave -> new Wave(wave.moves().stream().filter(wanted).toList()))
        .toList();
  }

  private boolean over(Move move) {
    LayoutDifference shift = LayoutDifference.of(move);
    return switch (stage(move)) {
      case AHEAD, HELD -> false;
      case MADE ->
          !pinned(move)
              && binding(move.workload())
                  .flatMap(
                      live ->
                          live.whyUnhealthy(shift.gaining()).or(() -> live.whyStillPresent(shift)))
                  .isEmpty();
      case BEHIND -> true;
    };
  }

  /** Whether a pin for the moved binding is yet to be removed. */
  private boolean pinned(Move move) {
    return pinning.by(move).stream()
        .anyMatch(
            use ->
                needless(use)
                    || dependency(use)
                        .flatMap(each -> pinning.awaited(use, binding(use.user()), each))
                        .isPresent());
  }

  private boolean needless(Use use) {
    Optional<LiveBinding> user = binding(use.user());
    return (user.isEmpty() || pinning.moves(use.user()))
        && dependency(use)
            .filter(each -> !pinning.needed(use, user, each).equals(each.pinnedFor(use.user())))
            .isPresent();
  }

  /** Whether an earlier run has left pins that nothing needs, even if no move is left. */
  public boolean hasNeedlessPins() {
    return pinning.all().stream().anyMatch(this::needless);
  }

  /** A line for each claim that these waves make anew on a cluster, without its data. */
  public List<String> emptyClaims(List<Wave> waves) {
    Set<String> lines = new TreeSet<>();
    for (Move move : moves(waves).toList()) {
      for (Use use : pinning.by(move)) {
        dependency(use)
            .filter(LiveDependency::isClaim)
            .ifPresent(
                claim ->
                    Pinning.arrivals(move, use).stream()
                        .filter(cluster -> !claim.clusters().contains(cluster))
                        .forEach(cluster -> lines.add(use + ", starts empty on " + cluster)));
      }
    }
    return List.copyOf(lines);
  }

  /** Why the plan must not run, a line for each object; empty if it may. */
  public List<String> objections() {
    List<Move> ahead = moves(plan.waves()).filter(move -> stage(move) == Stage.AHEAD).toList();
    List<String> stale = stale(ahead, export::get);
    if (ahead.isEmpty() || !stale.isEmpty()) {
      return stale;
    }
    Map<WorkloadId, LayoutDifference> shifts = new TreeMap<>();
    ahead.forEach(move -> shifts.put(move.workload(), bindingMoves(move.workload()).whole()));
    List<String> objections = new ArrayList<>();
    // An undo only puts back what was there.
    if (!plan.command().equals(UNDO)) {
      shifts.forEach(
          (id, shift) ->
              binding(id)
                  .flatMap(live -> StoredPlacement.against(shift, live, room.fleet().clusters()))
                  .ifPresent(why -> objections.add(name(id) + " cannot move: " + why)));
    }
    if (voluntary()) {
      pinning.all().stream()
          .filter(use -> shifts.containsKey(use.user()) || shifts.containsKey(use.dependency()))
          .forEach(use -> whyUnsafe(use).ifPresent(objections::add));
    }
    forecast
        .reversals(shifts, id -> plan.details(id).toTerm())
        .forEach((id, why) -> objections.add(name(id) + " would not stay: " + why));
    // In the middle of a run the reports are in flux, and each wave waits for its own room.
    if (ahead.size() == moves(plan.waves()).count()) {
      shifts.replaceAll((id, shift) -> binding(id).orElseThrow().load(shift.to()));
      room.lacks(shifts).forEach(lack -> objections.add("the plan no longer fits: " + lack));
    }
    return objections;
  }

  private Optional<String> whyUnsafe(Use use) {
    return binding(use.user())
        .flatMap(user -> dependency(use).flatMap(each -> pinning.whyUnsafe(use, user, each)));
  }

  /** What has changed of all that these moves rely on. */
  List<String> stale(List<Move> ahead, Function<ObjectKey, Optional<KubeObject>> objects) {
    Map<WorkloadId, Move> own = new HashMap<>();
    ahead.forEach(move -> own.putIfAbsent(move.workload(), move));
    Set<String> namespaces =
        own.keySet().stream().map(WorkloadId::namespace).collect(Collectors.toSet());
    Set<String> touched =
        ahead.stream()
            .flatMap(move -> Stream.concat(move.from().stream(), move.to().stream()))
            .map(Share::cluster)
            .collect(Collectors.toSet());
    List<String> stale = new ArrayList<>();
    for (ObjectVersion each : plan.objects()) {
      ObjectKey key = each.object();
      Move move = moves(key) ? own.get(key.id()) : null;
      boolean reliedOn =
          key.role() == ObjectKey.Role.CLUSTER
              ? touched.contains(key.name())
              : move != null || (!moves(key) && namespaces.contains(key.namespace()));
      if (reliedOn) {
        KubeObject now = objects.apply(key).orElse(null);
        (now == null
                ? Optional.of("it is not on the control plane")
                : move == null ? change(now) : change(move, new LiveBinding(now)))
            .ifPresent(why -> stale.add(each + " is stale: " + why));
      }
    }
    return stale;
  }

  private Optional<String> change(KubeObject object) {
    return unchanged(object)
        ? Optional.empty()
        : Optional.of("it has changed since the plan was made");
  }

  /** Why a move that is ahead must not be begun. */
  Optional<String> change(Move move, LiveBinding live) {
    if (bindingMoves(move.workload()).stage(move, live).isEmpty()) {
      return Optional.of(
          "it is on "
              + LayoutDifference.text(live.clusters())
              + ", and the plan expects "
              + LayoutDifference.text(move.from()));
    }
    boolean held =
        bindingMoves(move.workload()).moves().stream()
            .map(LayoutDifference::of)
            .anyMatch(shift -> live.marked(shift, true) || live.marked(shift.reversed(), true));
    if (live.suspended() && !held) {
      return Optional.of("its scheduling is suspended");
    }
    return move.to().stream()
        .map(Share::cluster)
        .filter(live.failedOverFrom()::contains)
        .findFirst()
        .map(cluster -> "it is being evicted from " + cluster)
        .or(() -> change(live.object()))
        .or(
            () ->
                restraints.against(
                    move,
                    workload(move.workload()).toBuilder()
                        .clusters(live.clusters())
                        .reports(live.object().reports())
                        .build()));
  }

  MovePatches patches(Move move) {
    WorkloadId id = move.workload();
    return new MovePatches(move, workload(id), plan.details(id));
  }

  static String name(WorkloadId id) {
    return id.bindingKind() + " " + id;
  }

  /**
   * The way back, from wherever a run has stopped: a move that was never made counts as undone.
   *
   * @param warnings is told of each binding that it leaves out
   */
  public SavedPlan undo(Consumer<String> warnings) {
    return UndoPlan.of(plan, forecast, export::get, warnings);
  }
}
