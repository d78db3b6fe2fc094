package dev.berth.engine.failover;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.waves.CarriedState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds new clusters for evicted workloads, jointly. An affinity group goes whole or not at all,
 * and what has nowhere to go is not evicted.
 */
final class Evacuation {
  /** Up to this many half-placed groups are given up one at a time, and tried again at the end. */
  private static final int FEW_GROUPS = 4;

  /** A search over more leavers than this takes seconds, and is repeated sparingly. */
  private static final int MANY_LEAVERS = 50;

  private final FleetBeforeEviction baseline;
  private final Set<String> lost;
  private final PlanOptions options;
  private final SortedMap<WorkloadId, EvictedWorkload> leaving = new TreeMap<>();
  private final SortedMap<WorkloadId, Displaced> stranded = new TreeMap<>();
  private final Set<WorkloadId> staying = new HashSet<>();
  private final Deque<List<EvictedWorkload>> givenUp = new ArrayDeque<>();
  private Ending ending = Ending.COMPLETE;

  /**
   * @param leavers those that go, with the evictions that they need
   * @param plan covers the whole fleet unless clusters are lost
   */
  record Result(
      List<Displaced> displaced, List<EvictedWorkload> leavers, Plan plan, Ending ending) {}

  private Evacuation(FleetBeforeEviction baseline, Set<String> lost, PlanOptions options) {
    this.baseline = baseline;
    this.lost = lost;
    this.options = options;
  }

  /**
   * @param lost clusters that are gone, so that the stranded cannot stay either
   */
  static Result run(
      FleetBeforeEviction baseline,
      List<EvictedWorkload> leavers,
      Set<String> lost,
      PlanOptions options) {
    Evacuation evacuation = new Evacuation(baseline, lost, options);
    leavers.forEach(leaver -> evacuation.leaving.put(leaver.id(), leaver));
    evacuation.admit();
    return evacuation.result(evacuation.retry(evacuation.settle()));
  }

  /** Reads each leaver's state, and strands the components of those that may not go. */
  private void admit() {
    Map<WorkloadId, Decision> refusals = new HashMap<>();
    for (EvictedWorkload leaver : List.copyOf(leaving.values())) {
      Decision.Builder refusal = Decision.builder(leaver.workload(), Status.PENDING);
      Reason anchor = baseline.anchor(leaver.workload(), leaver.evictions());
      if (anchor != null) {
        refusals.put(
            leaver.id(),
            refusal
                .rule(anchor.rule())
                .cause("may not move")
                .reason("it may not move: " + anchor.text())
                .build());
        continue;
      }
      try {
        List<Eviction> captured = new ArrayList<>();
        for (Eviction eviction : leaver.evictions()) {
          captured.add(StatePreservation.capture(eviction));
        }
        leaving.put(
            leaver.id(), new EvictedWorkload(leaver.workload(), captured, leaver.following()));
      } catch (CarriedState.UnreadableException unreadable) {
        refusals.put(
            leaver.id(),
            refusal
                .cause("its state cannot be read")
                .reason(String.valueOf(unreadable.getMessage()))
                .build());
      }
    }
    if (!refusals.isEmpty()) {
      components().forEach(component -> strand(component, workload -> refusals.get(workload.id())));
    }
  }

  private EvacuationAttempt settle() {
    while (true) {
      EvacuationAttempt attempt = attempt(leaving.values(), options);
      List<List<Workload>> failed =
          components().stream()
              .filter(component -> component.stream().anyMatch(attempt::failed))
              .toList();
      if (failed.isEmpty()) {
        return attempt;
      }
      if (bringGroupsAlong(failed) || letGroupsFollow(failed)) {
        continue;
      }
      Function<Workload, @Nullable Decision> failure =
          workload -> attempt.failed(workload) ? attempt.decision(workload) : null;
      List<List<Workload>> torn =
          failed.stream()
              .filter(component -> !component.stream().allMatch(attempt::failed))
              .toList();
      if (!torn.isEmpty()) {
        for (List<Workload> component : toGiveUp(torn, failed)) {
          givenUp.push(component.stream().map(this::leaver).toList());
          strand(component, failure);
        }
        continue;
      }
      // The plan stands unless the stranded keep something that it counted as free.
      boolean stands =
          !lost.isEmpty()
              && failed.stream().flatMap(List::stream).noneMatch(each -> leaver(each).following());
      failed.forEach(component -> strand(component, failure));
      if (stands) {
        return attempt;
      }
    }
  }

  /** The last first. The room of one half-placed group may be all that another lacks. */
  private List<List<Workload>> toGiveUp(List<List<Workload>> torn, List<List<Workload>> failed) {
    List<List<Workload>> components = new ArrayList<>();
    if (costly() && !givenUp.isEmpty()) {
      // Otherwise each search would half place some more of those that were left out.
      failed.stream().filter(component -> component.size() > 1).forEach(components::add);
    } else {
      int spared = torn.size() > FEW_GROUPS ? torn.size() / 2 : torn.size() - 1;
      components.addAll(torn.subList(spared, torn.size()));
    }
    Collections.reverse(components);
    return components;
  }

  private boolean costly() {
    return leaving.size() > MANY_LEAVERS && !options.timeLimit().isZero();
  }

  /** A group may have been given up for another that could not go either. */
  private EvacuationAttempt retry(EvacuationAttempt settled) {
    EvacuationAttempt best = settled;
    PlanOptions effort = costly() ? options.withSolver(SolverChoice.named("fast")) : options;
    for (List<EvictedWorkload> component : givenUp.stream().skip(1).limit(FEW_GROUPS).toList()) {
      List<EvictedWorkload> all =
          Stream.concat(leaving.values().stream(), component.stream()).toList();
      EvacuationAttempt attempt = attempt(all, effort);
      if (all.stream().map(EvictedWorkload::workload).noneMatch(attempt::failed)) {
        best = attempt;
        component.forEach(leaver -> leaving.put(leaver.id(), leaver));
        component.forEach(leaver -> stranded.remove(leaver.id()));
      }
    }
    return best;
  }

  /** Members that nothing evicts hold their group back, so they leave the same domains. */
  private boolean bringGroupsAlong(List<List<Workload>> failed) {
    boolean any = false;
    Set<List<Object>> done = new HashSet<>();
    for (Workload member : failed.stream().flatMap(List::stream).toList()) {
      for (Verdict.Member tie : baseline.ties(member)) {
        Set<String> domains =
            leaver(member).left().stream()
                .flatMap(name -> baseline.domains(tie.topology(), name).stream())
                .collect(Collectors.toSet());
        if (done.add(List.of(tie.group(), tie.topology(), domains))) {
          for (Workload peer : baseline.members(tie)) {
            any |=
                !stranded.containsKey(peer.id())
                    && !staying.contains(peer.id())
                    && bringAlong(peer, member, tie, domains);
          }
        }
      }
    }
    if (any) {
      admit();
    }
    return any;
  }

  private boolean bringAlong(
      Workload peer, Workload member, Verdict.Member tie, Set<String> domains) {
    EvictedWorkload known = leaving.getOrDefault(peer.id(), new EvictedWorkload(peer, List.of()));
    List<Eviction> evictions = new ArrayList<>(known.evictions());
    for (Share share : known.evicted().clusters()) {
      if (!Collections.disjoint(domains, baseline.domains(tie.topology(), share.cluster()))) {
        evictions.add(
            new Eviction(
                peer,
                share,
                Eviction.Cause.GROUP,
                tie.reason().rule(),
                "goes with " + member + ", in " + tie.reason().text(),
                null,
                Map.of()));
      }
    }
    if (evictions.size() == known.evictions().size()) {
      return false;
    }
    leaving.put(peer.id(), new EvictedWorkload(peer, evictions, known.following()));
    return true;
  }

  /** Members that all still run somewhere each wait for the others to add a cluster. One leads. */
  private boolean letGroupsFollow(List<List<Workload>> failed) {
    boolean any = false;
    for (List<Workload> component : failed) {
      List<EvictedWorkload> running =
          component.stream().map(this::leaver).filter(each -> each.planned().running()).toList();
      for (EvictedWorkload follower : running.stream().skip(1).toList()) {
        leaving.put(
            follower.id(), new EvictedWorkload(follower.workload(), follower.evictions(), true));
        any = true;
      }
    }
    return any;
  }

  /** Gives the component up if any member has a failure. */
  private void strand(List<Workload> component, Function<Workload, @Nullable Decision> failures) {
    Decision first =
        component.stream().map(failures).filter(Objects::nonNull).findFirst().orElse(null);
    if (first == null) {
      return;
    }
    for (Workload member : component) {
      Decision own = failures.apply(member);
      Decision decision =
          Decision.builder(member, Status.PENDING)
              .priority(baseline.priority(member))
              .rule((own == null ? first : own).rule())
              .cause(own == null ? "its group cannot move whole" : own.cause())
              .reason(
                  own == null
                      ? "its group cannot move whole; " + first.workload() + ": " + first.reason()
                      : own.reason())
              .build();
      List<Eviction> evictions =
          leaver(member).evictions().stream()
              .filter(each -> each.cause() != Eviction.Cause.GROUP)
              .toList();
      // One that was only to go along with its group is fine where it is.
      if (!evictions.isEmpty() || !member.evictedFrom().isEmpty()) {
        stranded.put(member.id(), new Displaced(evictions, decision, Map.of(), List.of()));
      }
      leaving.remove(member.id());
      staying.add(member.id());
    }
  }

  private EvacuationAttempt attempt(Collection<EvictedWorkload> leavers, PlanOptions effort) {
    EvacuationAttempt attempt = EvacuationAttempt.of(baseline, leavers, lost, effort);
    ending = ending == Ending.COMPLETE ? attempt.plan().ending() : ending;
    return attempt;
  }

  private List<List<Workload>> components() {
    return baseline.components(leaving.values().stream().map(EvictedWorkload::workload).toList());
  }

  private EvictedWorkload leaver(Workload workload) {
    return Objects.requireNonNull(leaving.get(workload.id()));
  }

  private Result result(EvacuationAttempt attempt) {
    SortedMap<WorkloadId, Displaced> all = new TreeMap<>(stranded);
    Set<String> cutOff = new HashSet<>(lost);
    baseline.fleet().clusters().stream()
        .filter(CarriedState::holdsUp)
        .forEach(cluster -> cutOff.add(cluster.name()));
    for (EvictedWorkload leaver : leaving.values()) {
      Decision found = attempt.decision(leaver.workload());
      Decision decision = found.toBuilder().workload(leaver.workload()).build();
      if (decision.changed()) {
        Status status = found.status() == Status.KEPT ? Status.PLACED : found.status();
        all.put(leaver.id(), moved(leaver, decision.toBuilder().status(status).build(), cutOff));
      }
    }
    return new Result(
        List.copyOf(all.values()), List.copyOf(leaving.values()), attempt.plan(), ending);
  }

  private Displaced moved(EvictedWorkload leaver, Decision decision, Set<String> cutOff) {
    List<Eviction> evictions = leaver.evictions();
    List<String> warnings = new ArrayList<>(decision.consequences());
    if (!lost.isEmpty() && Prerequisites.toleratesAll(leaver.workload())) {
      warnings.add("it tolerates every taint for good, so Karmada will not evict it");
    }
    decision.clusters().stream()
        .flatMap(
            share ->
                baseline.withoutServices().reasons(leaver.workload(), share.cluster()).stream())
        .forEach(reason -> warnings.add(reason.cited()));
    warnings.addAll(StatePreservation.warnings(evictions, decision, cutOff));
    return new Displaced(
        evictions, decision, StatePreservation.injected(evictions, decision, cutOff), warnings);
  }
}
