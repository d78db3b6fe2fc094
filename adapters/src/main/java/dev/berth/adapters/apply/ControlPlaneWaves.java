package dev.berth.adapters.apply;

import dev.berth.adapters.apply.BindingMoves.Stage;
import dev.berth.adapters.apply.Client.RequestException;
import dev.berth.adapters.apply.Pinning.Use;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.Reply;
import dev.berth.adapters.report.Text;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Carries out waves on a control plane. Every step reads its binding and does only what is still to
 * do, so a step, or a whole run, can be repeated.
 */
public final class ControlPlaneWaves {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(25);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);
  private static final Duration QUIET = Duration.ofSeconds(15);

  /** Gives why the binding has to be looked at again, if it has. */
  private interface MoveStep extends BiFunction<Move, LiveBinding, Optional<String>> {}

  private final Client client;
  private final Review review;
  private final PinSteps pins;
  private final Duration timeout;
  private final boolean surge;
  private final Consumer<String> progress;
  private final SortedSet<WorkloadId> suspended = new TreeSet<>();
  private BooleanSupplier stopRequested = () -> false;
  private String wave = "";

  /**
   * @param timeout for each step of a wave
   * @param surge whether a copy is scaled down only once the replicas that replace it are healthy
   */
  public ControlPlaneWaves(
      ControlPlane plane,
      Review review,
      Duration timeout,
      boolean surge,
      Consumer<String> progress) {
    this.client = new Client(plane);
    this.review = review;
    this.pins = new PinSteps(client, review.pinning);
    review.pinning.all().forEach(use -> review.dependency(use).ifPresent(pins::note));
    this.timeout = timeout;
    this.surge = surge;
    this.progress = progress;
  }

  /** The bindings that no scheduler touches until their move is completed or undone. */
  public List<WorkloadId> suspended() {
    return List.copyOf(suspended);
  }

  /** The dependencies that stay on clusters only for a copy that has yet to start or to go. */
  public List<WorkloadId> pinned() {
    return List.copyOf(pins.pinned());
  }

  /**
   * Returns once the last wave is healthy, its old copies are evicted, and their dependencies are
   * let go.
   *
   * @throws HaltException if it stops before that
   */
  public void run(List<Wave> waves, BooleanSupplier stop) {
    stopRequested = stop;
    for (int at = 0; at < waves.size(); at++) {
      if (!waves.get(at).moves().isEmpty()) {
        wave = "wave " + (at + 1) + " of " + waves.size();
        run(waves.get(at));
        progress.accept(wave + ": done");
      }
    }
    wave = "the removal of pins";
    until(
        review.pinning.all(),
        Use::toString,
        use -> {
          // What a copy still needs is not waited for: its own wave has done that.
          pins.unpin(use);
          return Optional.empty();
        });
  }

  private void run(Wave next) {
    // What shrinks goes first, since a quota counts each write as it comes.
    List<Move> moves =
        next.moves().stream()
            .sorted(
                Comparator.comparing((Move move) -> !move.dip())
                    .thenComparingLong(move -> LayoutDifference.of(move).replicasAdded()))
            .toList();
    Set<String> freedLate =
        moves.stream()
            .filter(move -> !move.dip())
            .flatMap(move -> LayoutDifference.of(move).losing().stream())
            .collect(Collectors.toSet());
    // A dip has to wait only where it needs the room of a copy that stops last.
    Predicate<Move> last =
        move -> move.dip() && !Collections.disjoint(LayoutDifference.of(move).gaining(), freedLate);
    until(List.of(moves), all -> "room", this::unready);
    progress.accept(wave + ": moving " + Text.count(moves.size(), "binding"));
    List<Move> users =
        moves.stream().filter(move -> !review.pinning.around(move).isEmpty()).toList();
    each(users, ifAhead(pins::pin));
    each(users, ifAhead((move, live) -> pins.arrival(move)));
    each(moves, (move, live) -> begin(move, live, last.test(move)));
    settle(moves.stream().filter(last.negate()).toList());
    List<Move> waiting = moves.stream().filter(last).toList();
    each(waiting, this::release);
    settle(waiting);
    until(
        users.stream().flatMap(move -> review.pinning.by(move).stream()).toList(),
        Use::toString,
        pins::unpin);
  }

  private MoveStep ifAhead(MoveStep step) {
    return (move, live) ->
        review.stage(move, live) == Stage.AHEAD ? step.apply(move, live) : Optional.empty();
  }

  private void settle(List<Move> moves) {
    each(
        moves,
        (move, live) ->
            live.whyUnhealthy(LayoutDifference.of(move).gaining()).or(() -> release(move, live)));
    each(moves, this::evicted);
  }

  /** Halts if the wave is stale. Its room may take a while to show in the clusters' reports. */
  private Optional<String> unready(List<Move> moves) {
    Map<ObjectKey, Optional<KubeObject>> seen = new HashMap<>();
    Function<ObjectKey, Optional<KubeObject>> objects =
        key -> {
          checkStop();
          return seen.computeIfAbsent(key, client::get);
        };
    Function<Move, Optional<LiveBinding>> bindings =
        move -> objects.apply(ObjectKey.of(move.workload())).map(LiveBinding::new);
    Function<Move, Stage> stages =
        move -> bindings.apply(move).map(live -> review.stage(move, live)).orElse(Stage.AHEAD);
    List<Move> ahead = moves.stream().filter(move -> stages.apply(move) == Stage.AHEAD).toList();
    List<String> stale = review.stale(ahead, objects);
    if (!stale.isEmpty()) {
      throw new HaltException("halted before " + wave, stale, false);
    }
    // A wave that was begun has had its room, which only its own end can free again.
    if (moves.stream().map(stages).anyMatch(each -> each == Stage.HELD || each == Stage.MADE)) {
      return Optional.empty();
    }
    Map<WorkloadId, LayoutDifference> meanwhile = new HashMap<>();
    Map<WorkloadId, LayoutDifference> after = new HashMap<>();
    for (Move move : ahead) {
      LayoutDifference load = bindings.apply(move).orElseThrow().load(move.to());
      after.put(move.workload(), load);
      meanwhile.put(move.workload(), load.midway(move.dip()));
    }
    CapacityCheck room =
        review.room.reported(
            seen.values().stream()
                .flatMap(Optional::stream)
                .filter(each -> each.key().role() == ObjectKey.Role.CLUSTER)
                .toList());
    return Stream.of(meanwhile, after).flatMap(shifts -> room.lacks(shifts).stream()).findFirst();
  }

  private Optional<String> begin(Move move, LiveBinding found, boolean startsLast) {
    LiveBinding live = found;
    if (review.stage(move, live) == Stage.AHEAD) {
      Optional<String> change = review.change(move, live);
      if (change.isPresent()) {
        throw halt(Review.name(move.workload()) + " is stale: " + change.get(), false);
      }
      live = client.patch(live, review.patches(move).begin(live, surge, startsLast));
    }
    if (review.stage(move, live) != Stage.HELD) {
      report(move, live);
    } else if (review.patches(move).arrived(live)) {
      return release(move, live);
    } else if (live.suspended()) {
      suspended.add(move.workload());
    }
    return Optional.empty();
  }

  private Optional<String> release(Move move, LiveBinding found) {
    LiveBinding live = found;
    if (review.stage(move, live) == Stage.HELD) {
      live = client.patchStatus(live, review.patches(move).term());
      live = client.patch(live, review.patches(move).release(live));
    }
    suspended.remove(move.workload());
    report(move, live);
    return Optional.empty();
  }

  /** Writes the scheduler's status, unless the binding asks for more than the plan has given it. */
  private void report(Move move, LiveBinding live) {
    if (live.unobserved()
        && !move.to().isEmpty()
        && !live.suspended()
        && live.marked(LayoutDifference.of(move), false)
        && new LayoutDifference(live.clusters(), move.to()).none()
        && review.unchanged(live.object())) {
      client.patchStatus(live, review.patches(move).scheduled(live));
    }
  }

  private Optional<String> evicted(Move move, LiveBinding live) {
    LayoutDifference shift = LayoutDifference.of(move);
    if (!move.to().isEmpty()
        && live.marked(shift, false)
        && !LayoutDifference.without(live.clusters(), shift.left()).equals(live.clusters())) {
      String where = LayoutDifference.text(live.clusters());
      throw halt(Review.name(move.workload()) + " has been put back: it is on " + where, false);
    }
    Optional<String> whyStillPresent = live.whyStillPresent(shift);
    if (whyStillPresent.isPresent()) {
      report(move, live);
    }
    return whyStillPresent;
  }

  /** A binding that has been deleted has nothing left to wait for. */
  private void each(List<Move> moves, MoveStep step) {
    until(
        moves,
        move -> Review.name(move.workload()),
        move -> client.binding(move.workload()).flatMap(live -> step.apply(move, live)));
  }

  /**
   * Takes the items in order, so a wait costs one request a second however many there are. Now and
   * then the others get a try, so that one in trouble does not hold them all.
   */
  private <T> void until(
      List<T> items, Function<T, String> name, Function<T, Optional<String>> step) {
    long start = System.nanoTime();
    long spoke = start;
    Function<T, Optional<Wait>> attempt = item -> attempt(name.apply(item), () -> step.apply(item));
    for (int i = 0; i < items.size(); i++) {
      for (Duration pause = FIRST_PAUSE; ; pause = longer(pause)) {
        Wait wait = attempt.apply(items.get(i)).orElse(null);
        if (wait == null) {
          break;
        }
        long now = System.nanoTime();
        // Controllers write all the time, so a conflict gets some more tries even when it is late.
        boolean late =
            now - start > timeout.toNanos() && (!wait.conflict() || pause.equals(LONGEST_PAUSE));
        if (late || now - spoke > QUIET.toNanos()) {
          List<String> reasons = new ArrayList<>(List.of(wait.why()));
          if (!wait.cutOff() && !wait.conflict()) {
            items
                .subList(i + 1, items.size())
                .forEach(item -> attempt.apply(item).ifPresent(other -> reasons.add(other.why())));
          }
          if (late) {
            throw new HaltException(
                "halted in " + wave + ", at the timeout", reasons, wait.cutOff());
          }
          progress.accept(wave + ": waiting for " + Text.some(reasons, 1));
          spoke = System.nanoTime();
        }
        ControlPlane.rest(pause);
      }
    }
  }

  private static Duration longer(Duration pause) {
    return Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
  }

  /** {@code cutOff} is whether the server, and not the object, is what is waited for. */
  private record Wait(String why, boolean cutOff, boolean conflict) {}

  private void checkStop() {
    if (stopRequested.getAsBoolean() || Thread.currentThread().isInterrupted()) {
      throw new HaltException("interrupted in " + wave, List.of(), true);
    }
  }

  private Optional<Wait> attempt(String name, Supplier<Optional<String>> step) {
    checkStop();
    try {
      return step.get().map(why -> new Wait(name + ": " + why, false, false));
    } catch (RequestException failed) {
      Reply reply = failed.reply;
      if (reply.conflict() || reply.notFound() || reply.outage() || reply.code() == 500) {
        return Optional.of(
            new Wait(name + ": " + reply.message(), !reply.conflict(), reply.conflict()));
      }
      throw halt(name + ": " + Client.refusal(reply, surge), !Client.overQuota(reply));
    }
  }

  private HaltException halt(String reason, boolean fault) {
    return new HaltException("halted in " + wave, List.of(reason), fault);
  }
}
