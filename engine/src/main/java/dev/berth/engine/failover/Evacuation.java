package dev.berth.engine.failover;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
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
 * Finds new clusters for evicted workloads, jointly. An affinity group or a gang goes whole or not
 * at all, and what has nowhere to go is not evicted.
 */
final class Evacuation {
  /** Up to this many half-placed groups are given up one at a time, and tried again at the end. */
  private static final int FEW_GROUPS = 4;

  /** A search over more evictees than this takes seconds, and is repeated sparingly. */
  private static final int MANY_EVICTED = 50;

  /** In a fleet of no more than this, a plan is too quick to be worth saving. */
  private static final int SMALL_FLEET = 1_000;

  private final FleetBeforeEviction fleetBefore;
  private final Set<String> lost;
  private final PlanOptions options;
  private final SortedMap<WorkloadId, EvictedWorkload> leaving = new TreeMap<>();
  private final SortedMap<WorkloadId, Displaced> stranded = new TreeMap<>();
  private final Set<WorkloadId> staying = new HashSet<>();
  private final Deque<List<EvictedWorkload>> givenUp = new ArrayDeque<>();
  private Ending ending = Ending.COMPLETE;

  /**
   * @param evictees those that go, with the evictions that they need
   * @param plan covers the whole fleet unless clusters are lost
   */
  record Solution(
      List<Displaced> displaced,
      List<EvictedWorkload> evictees,
      FailoverScope scope,
      Plan plan,
      Ending ending) {
    /** A new set each time. */
    Set<WorkloadId> stranded() {
      return displaced.stream()
          .filter(Displaced::stranded)
          .map(each -> each.workload().id())
          .collect(Collectors.toCollection(HashSet::new));
    }
  }

  private Evacuation(FleetBeforeEviction fleetBefore, Set<String> lost, PlanOptions options) {
    this.fleetBefore = fleetBefore;
    this.lost = lost;
    this.options = options;
  }

  /**
   * @param lost clusters that are gone, so that the stranded cannot stay either
   */
  static Solution run(
      FleetBeforeEviction fleetBefore,
      List<EvictedWorkload> evictees,
      Set<String> lost,
      PlanOptions options) {
    Evacuation evacuation = new Evacuation(fleetBefore, lost, options);
    evictees.forEach(evictee -> evacuation.leaving.put(evictee.id(), evictee));
    evacuation.checkEvictable();
    return evacuation.result(evacuation.retry(evacuation.placeWholeGroups()));
  }

  /** Reads each evictee's state, and strands the components of those that may not go. */
  private void checkEvictable() {
    Map<WorkloadId, Decision> refusals = new HashMap<>();
    for (EvictedWorkload evictee : List.copyOf(leaving.values())) {
      Decision refusal = prepare(evictee);
      if (refusal != null) {
        refusals.put(evictee.id(), refusal);
      }
    }
    if (!refusals.isEmpty()) {
      components().forEach(component -> strand(component, workload -> refusals.get(workload.id())));
    }
  }

  /** Null if it may go. */
  private @Nullable Decision prepare(EvictedWorkload evictee) {
    Decision.Builder refusal = Decision.builder(evictee.workload(), Status.PENDING);
    Reason restraint = fleetBefore.restraint(evictee.workload(), evictee.evictions());
    if (restraint != null) {
      return refusal
          .rule(restraint.rule())
          .cause(Cause.MAY_NOT_MOVE)
          .reason("it may not move: " + restraint.text())
          .build();
    }
    List<Eviction> captured = new ArrayList<>();
    try {
      for (Eviction eviction : evictee.evictions()) {
        captured.add(eviction.withState());
      }
    } catch (CarriedState.UnreadableException unreadable) {
      return refusal
          .cause(Cause.STATE_UNREADABLE)
          .reason(String.valueOf(unreadable.getMessage()))
          .build();
    }
    leaving.put(
        evictee.id(), new EvictedWorkload(evictee.workload(), captured, evictee.following()));
    return null;
  }

  private EvacuationAttempt placeWholeGroups() {
    while (true) {
      EvacuationAttempt attempt = attempt(leaving.values(), options);
      List<List<Workload>> failed = attempt.failed();
      if (failed.isEmpty()) {
        return attempt;
      }
      boolean hurried = hurried();
      if (!hurried && (bringGroupsAlong(failed) || letGroupsFollow(failed))) {
        continue;
      }
      Function<Workload, @Nullable Decision> failure =
          workload -> failure(attempt, workload, hurried);
      List<List<Workload>> partlyPlaced =
          failed.stream()
              .filter(component -> !component.stream().allMatch(attempt::failed))
              .toList();
      if (!hurried && !partlyPlaced.isEmpty()) {
        for (List<Workload> component : toGiveUp(partlyPlaced, failed)) {
          givenUp.push(component.stream().map(this::evictee).toList());
          strand(component, failure);
        }
        continue;
      }
      // The plan stands unless the stranded keep something that it counted as free.
      boolean stands =
          !lost.isEmpty()
              && partlyPlaced.isEmpty()
              && failed.stream().flatMap(List::stream).noneMatch(each -> evictee(each).following());
      failed.forEach(component -> strand(component, failure));
      if (stands) {
        return attempt;
      }
      EvacuationAttempt rest =
          hurried ? attempt.narrowedTo(fleetBefore, leaving.values(), lost) : null;
      if (rest != null) {
        return rest;
      }
    }
  }

  /** In a hurry no group is tried in another way, so nothing is known against it. */
  private @Nullable Decision failure(
      EvacuationAttempt attempt, Workload workload, boolean hurried) {
    if (hurried && !fleetBefore.affinityGroups(workload).isEmpty()) {
      return Decision.builder(workload, Status.PENDING)
          .cause(Cause.OUT_OF_TIME)
          .reason("the search was cut short before it found a place for its whole group")
          .build();
    }
    return attempt.failed(workload) ? attempt.decision(workload) : null;
  }

  /** Whether what is left to do should take its quickest way. The result then says so. */
  private boolean hurried() {
    return fleetBefore.fleet().workloads().size() > SMALL_FLEET && outOfTime();
  }

  private boolean outOfTime() {
    boolean out = options.spent() || options.progress().stopRequested();
    if (out && ending == Ending.COMPLETE) {
      ending = options.spent() ? Ending.TIME_LIMIT : Ending.INTERRUPTED;
    }
    return out;
  }

  /** The last first. The room of one half-placed group may be all that another lacks. */
  private List<List<Workload>> toGiveUp(
      List<List<Workload>> partlyPlaced, List<List<Workload>> failed) {
    List<List<Workload>> components = new ArrayList<>();
    if (costly() && !givenUp.isEmpty()) {
      // Otherwise each search would half place some more of those that were left out.
      failed.stream().filter(component -> component.size() > 1).forEach(components::add);
    } else {
      int spared =
          partlyPlaced.size() > FEW_GROUPS ? partlyPlaced.size() / 2 : partlyPlaced.size() - 1;
      components.addAll(partlyPlaced.subList(spared, partlyPlaced.size()));
    }
    Collections.reverse(components);
    return components;
  }

  private boolean costly() {
    return leaving.size() > MANY_EVICTED;
  }

  /** A group may have been given up for another that could not go either. */
  private EvacuationAttempt retry(EvacuationAttempt settled) {
    EvacuationAttempt best = settled;
    PlanOptions effort = costly() ? options.withSolver(SolverChoice.named("fast")) : options;
    for (List<EvictedWorkload> component : givenUp.stream().skip(1).limit(FEW_GROUPS).toList()) {
      if (hurried() || (costly() && outOfTime())) {
        break;
      }
      List<EvictedWorkload> all =
          Stream.concat(leaving.values().stream(), component.stream()).toList();
      EvacuationAttempt attempt = attempt(all, effort);
      if (attempt.failed().isEmpty()) {
        best = attempt;
        component.forEach(evictee -> leaving.put(evictee.id(), evictee));
        component.forEach(evictee -> stranded.remove(evictee.id()));
      }
    }
    return best;
  }

  /** Members that nothing evicts hold their group back, so they leave the same domains. */
  private boolean bringGroupsAlong(List<List<Workload>> failed) {
    boolean any = false;
    Set<List<Object>> done = new HashSet<>();
    for (Workload member : failed.stream().flatMap(List::stream).toList()) {
      for (Verdict.Member membership : fleetBefore.affinityGroups(member)) {
        Set<String> domains =
            evictee(member).left().stream()
                .flatMap(name -> fleetBefore.domains(membership.topology(), name).stream())
                .collect(Collectors.toSet());
        if (done.add(List.of(membership.group(), membership.topology(), domains))) {
          for (Workload peer : fleetBefore.members(membership)) {
            any |=
                !stranded.containsKey(peer.id())
                    && !staying.contains(peer.id())
                    && bringAlong(peer, member, membership, domains);
          }
        }
      }
    }
    if (any) {
      checkEvictable();
    }
    return any;
  }

  private boolean bringAlong(
      Workload peer, Workload member, Verdict.Member membership, Set<String> domains) {
    EvictedWorkload known = leaving.getOrDefault(peer.id(), new EvictedWorkload(peer, List.of()));
    List<Eviction> evictions = new ArrayList<>(known.evictions());
    for (Share share : known.evicted().clusters()) {
      if (!Collections.disjoint(
          domains, fleetBefore.domains(membership.topology(), share.cluster()))) {
        Reason reason =
            membership.reason().reworded("goes with %s, in %s", member, membership.reason().text());
        evictions.add(Eviction.of(peer, share, Eviction.Cause.GROUP, reason, null));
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
          component.stream()
              .filter(member -> !fleetBefore.affinityGroups(member).isEmpty())
              .map(this::evictee)
              .filter(each -> each.planned().running())
              .toList();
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
      boolean withGroup =
          own != null && own.causeType() == Cause.GANG_DOES_NOT_FIT && !fleetBefore.inGang(member);
      Decision decision =
          Decision.builder(member, Status.PENDING)
              .priority(fleetBefore.priority(member))
              .rule((own == null ? first : own).rule())
              .cause(
                  own == null || withGroup ? Cause.GROUP_CANNOT_MOVE : own.causeType(),
                  own == null ? "" : own.scarceResource())
              .reason(
                  own == null
                      ? "its group cannot move whole; " + first.workload() + ": " + first.reason()
                      : own.reason())
              .build();
      List<Eviction> evictions =
          evictee(member).evictions().stream()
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

  private EvacuationAttempt attempt(Collection<EvictedWorkload> evictees, PlanOptions effort) {
    EvacuationAttempt attempt =
        EvacuationAttempt.of(fleetBefore, evictees, lost, effort, this::hurried);
    ending = ending == Ending.COMPLETE ? attempt.plan().ending() : ending;
    return attempt;
  }

  private List<List<Workload>> components() {
    return fleetBefore.components(
        leaving.values().stream().map(EvictedWorkload::workload).toList());
  }

  private EvictedWorkload evictee(Workload workload) {
    return Objects.requireNonNull(leaving.get(workload.id()));
  }

  private Solution result(EvacuationAttempt attempt) {
    SortedMap<WorkloadId, Displaced> all = new TreeMap<>(stranded);
    Set<String> cutOff = new HashSet<>(lost);
    fleetBefore.fleet().clusters().stream()
        .filter(CarriedState::holdsUp)
        .forEach(cluster -> cutOff.add(cluster.name()));
    for (EvictedWorkload evictee : leaving.values()) {
      Decision found = attempt.decision(evictee.workload());
      Decision decision = found.toBuilder().workload(evictee.workload()).build();
      if (decision.changed()) {
        Status status = found.status() == Status.KEPT ? Status.PLACED : found.status();
        all.put(evictee.id(), moved(evictee, decision.toBuilder().status(status).build(), cutOff));
      }
    }
    return new Solution(
        List.copyOf(all.values()),
        List.copyOf(leaving.values()),
        attempt.scope(),
        attempt.plan(),
        ending);
  }

  private Displaced moved(EvictedWorkload evictee, Decision decision, Set<String> cutOff) {
    List<Eviction> evictions = evictee.evictions();
    List<String> warnings = new ArrayList<>(decision.consequences());
    if (!lost.isEmpty() && Prerequisites.toleratesAll(evictee.workload())) {
      warnings.add("it tolerates every taint for good, so Karmada will not evict it");
    }
    decision.clusters().stream()
        .flatMap(
            share ->
                fleetBefore.withoutServices().reasons(evictee.workload(), share.cluster()).stream())
        .forEach(reason -> warnings.add(reason.cited()));
    warnings.addAll(StatePreservation.warnings(evictions, decision, cutOff));
    return new Displaced(
        evictions, decision, StatePreservation.injected(evictions, decision, cutOff), warnings);
  }
}
