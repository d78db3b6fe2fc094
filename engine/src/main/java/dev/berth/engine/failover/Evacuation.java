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
import dev.berth.engine.rebalance.CarriedState;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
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

  private final Standing standing;
  private final Set<String> lost;
  private final PlanOptions options;
  private final SortedMap<WorkloadId, Leaver> leaving = new TreeMap<>();
  private final SortedMap<WorkloadId, Displaced> stranded = new TreeMap<>();
  private final Set<WorkloadId> staying = new HashSet<>();
  private final Deque<List<Leaver>> givenUp = new ArrayDeque<>();
  private Ending ending = Ending.COMPLETE;

  /**
   * @param leavers those that go, with the evictions that they need
   * @param plan covers the whole fleet unless clusters are lost
   */
  record Result(List<Displaced> displaced, List<Leaver> leavers, Plan plan, Ending ending) {}

  private Evacuation(Standing standing, Set<String> lost, PlanOptions options) {
    this.standing = standing;
    this.lost = lost;
    this.options = options;
  }

  /**
   * @param lost clusters that are gone, so that the stranded cannot stay either
   */
  static Result run(
      Standing standing, List<Leaver> leavers, Set<String> lost, PlanOptions options) {
    Evacuation evacuation = new Evacuation(standing, lost, options);
    leavers.forEach(leaver -> evacuation.leaving.put(leaver.id(), leaver));
    evacuation.admit();
    return evacuation.result(evacuation.retry(evacuation.settle()));
  }

  /** Reads each leaver's state, and strands the parties of those that may not go. */
  private void admit() {
    Map<WorkloadId, Decision> refusals = new HashMap<>();
    for (Leaver leaver : List.copyOf(leaving.values())) {
      Decision.Builder refusal = Decision.builder(leaver.workload(), Status.PENDING);
      Reason anchor = standing.anchor(leaver.workload(), leaver.evictions());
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
        leaving.put(leaver.id(), new Leaver(leaver.workload(), captured, leaver.following()));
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
      parties().forEach(party -> strand(party, workload -> refusals.get(workload.id())));
    }
  }

  private Attempt settle() {
    while (true) {
      Attempt attempt = attempt(leaving.values(), options);
      List<List<Workload>> failed =
          parties().stream().filter(party -> party.stream().anyMatch(attempt::failed)).toList();
      if (failed.isEmpty()) {
        return attempt;
      }
      if (bringGroupsAlong(failed) || letGroupsFollow(failed)) {
        continue;
      }
      Function<Workload, @Nullable Decision> failure =
          workload -> attempt.failed(workload) ? attempt.decision(workload) : null;
      List<List<Workload>> torn =
          failed.stream().filter(party -> !party.stream().allMatch(attempt::failed)).toList();
      if (!torn.isEmpty()) {
        for (List<Workload> party : toGiveUp(torn, failed)) {
          givenUp.push(party.stream().map(this::leaver).toList());
          strand(party, failure);
        }
        continue;
      }
      // The plan stands unless the stranded keep something that it counted as free.
      boolean stands =
          !lost.isEmpty()
              && failed.stream().flatMap(List::stream).noneMatch(each -> leaver(each).following());
      failed.forEach(party -> strand(party, failure));
      if (stands) {
        return attempt;
      }
    }
  }

  /** The last first. The room of one half-placed group may be all that another lacks. */
  private List<List<Workload>> toGiveUp(List<List<Workload>> torn, List<List<Workload>> failed) {
    List<List<Workload>> parties = new ArrayList<>();
    if (costly() && !givenUp.isEmpty()) {
      // Otherwise each search would half place some more of those that were left out.
      failed.stream().filter(party -> party.size() > 1).forEach(parties::add);
    } else {
      int spared = torn.size() > FEW_GROUPS ? torn.size() / 2 : torn.size() - 1;
      parties.addAll(torn.subList(spared, torn.size()));
    }
    Collections.reverse(parties);
    return parties;
  }

  private boolean costly() {
    return leaving.size() > MANY_LEAVERS && !options.timeLimit().isZero();
  }

  /** A group may have been given up for another that could not go either. */
  private Attempt retry(Attempt settled) {
    Attempt best = settled;
    PlanOptions effort = costly() ? options.withSolver(SolverChoice.named("fast")) : options;
    for (List<Leaver> party : givenUp.stream().skip(1).limit(FEW_GROUPS).toList()) {
      List<Leaver> all = Stream.concat(leaving.values().stream(), party.stream()).toList();
      Attempt attempt = attempt(all, effort);
      if (all.stream().map(Leaver::workload).noneMatch(attempt::failed)) {
        best = attempt;
        party.forEach(leaver -> leaving.put(leaver.id(), leaver));
        party.forEach(leaver -> stranded.remove(leaver.id()));
      }
    }
    return best;
  }

  /** Members that nothing evicts hold their group back, so they leave the same domains. */
  private boolean bringGroupsAlong(List<List<Workload>> failed) {
    boolean any = false;
    Set<List<Object>> done = new HashSet<>();
    for (Workload member : failed.stream().flatMap(List::stream).toList()) {
      for (Verdict.Member tie : standing.ties(member)) {
        Set<String> domains =
            leaver(member).left().stream()
                .flatMap(name -> standing.domains(tie.topology(), name).stream())
                .collect(Collectors.toSet());
        if (done.add(List.of(tie.group(), tie.topology(), domains))) {
          for (Workload peer : standing.members(tie)) {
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
    Leaver known = leaving.getOrDefault(peer.id(), new Leaver(peer, List.of()));
    List<Eviction> evictions = new ArrayList<>(known.evictions());
    for (Share share : known.evicted().clusters()) {
      if (!Collections.disjoint(domains, standing.domains(tie.topology(), share.cluster()))) {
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
    leaving.put(peer.id(), new Leaver(peer, evictions, known.following()));
    return true;
  }

  /** Members that all still run somewhere each wait for the others to add a cluster. One leads. */
  private boolean letGroupsFollow(List<List<Workload>> failed) {
    boolean any = false;
    for (List<Workload> party : failed) {
      List<Leaver> running =
          party.stream().map(this::leaver).filter(each -> each.planned().running()).toList();
      for (Leaver follower : running.stream().skip(1).toList()) {
        leaving.put(follower.id(), new Leaver(follower.workload(), follower.evictions(), true));
        any = true;
      }
    }
    return any;
  }

  /** Gives the party up if any member has a failure. */
  private void strand(List<Workload> party, Function<Workload, @Nullable Decision> failures) {
    Decision first = party.stream().map(failures).filter(Objects::nonNull).findFirst().orElse(null);
    if (first == null) {
      return;
    }
    for (Workload member : party) {
      Decision own = failures.apply(member);
      Decision decision =
          Decision.builder(member, Status.PENDING)
              .priority(standing.priority(member))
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

  private Attempt attempt(Collection<Leaver> leavers, PlanOptions effort) {
    Attempt attempt = Attempt.of(standing, leavers, lost, effort);
    ending = ending == Ending.COMPLETE ? attempt.plan().ending() : ending;
    return attempt;
  }

  private List<List<Workload>> parties() {
    return standing.parties(leaving.values().stream().map(Leaver::workload).toList());
  }

  private Leaver leaver(Workload workload) {
    return Objects.requireNonNull(leaving.get(workload.id()));
  }

  private Result result(Attempt attempt) {
    SortedMap<WorkloadId, Displaced> all = new TreeMap<>(stranded);
    Set<String> cutOff = new HashSet<>(lost);
    standing.fleet().clusters().stream()
        .filter(CarriedState::holdsUp)
        .forEach(cluster -> cutOff.add(cluster.name()));
    for (Leaver leaver : leaving.values()) {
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

  private Displaced moved(Leaver leaver, Decision decision, Set<String> cutOff) {
    List<Eviction> evictions = leaver.evictions();
    List<String> warnings = new ArrayList<>(decision.consequences());
    if (!lost.isEmpty() && Prerequisites.toleratesAll(leaver.workload())) {
      warnings.add("it tolerates every taint for good, so Karmada will not evict it");
    }
    warnings.addAll(StatePreservation.warnings(evictions, decision, cutOff));
    return new Displaced(
        evictions, decision, StatePreservation.injected(evictions, decision, cutOff), warnings);
  }
}
