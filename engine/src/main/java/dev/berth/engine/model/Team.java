package dev.berth.engine.model;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * A team's terms and totals, and where each of its workloads stands in them. Running work fills the
 * guarantee in the order in which it started, and waiting work comes after all of that.
 */
public final class Team {
  private static final Comparator<Workload> QUEUE =
      Comparator.comparingInt(Workload::priority)
          .reversed()
          .thenComparing(each -> Objects.requireNonNullElse(each.created(), Instant.MAX))
          .thenComparing(Workload::id);

  /** What holds data cannot be stopped, so it must not leave the guarantee to work that can. */
  private static final Comparator<Workload> STARTED =
      Comparator.comparing((Workload each) -> !each.holdsData())
          .thenComparing(each -> Objects.requireNonNullElse(each.lastMoved(), Instant.MIN))
          .thenComparing(QUEUE);

  private final String name;
  private final TeamTerms terms;
  private final SharedPool pool;
  private final TeamUse totals;
  private final Resources used;
  private final Set<WorkloadId> guaranteed = new HashSet<>();
  private final Set<WorkloadId> borrowing = new HashSet<>();
  private final Map<WorkloadId, Double> shares = new HashMap<>();

  /**
   * @param others its totals, less the use of the workloads that are listed
   */
  public Team(
      String name, TeamTerms terms, SharedPool pool, TeamUse others, List<Workload> listed) {
    this.name = name;
    this.terms = terms;
    this.pool = pool;
    totals = others;
    used = countRunning(listed.stream().filter(Workload::running).toList(), others.used());
    countWanted(listed);
  }

  private Resources countRunning(List<Workload> running, Resources unlisted) {
    Resources total = unlisted;
    Resources covered = unlisted;
    for (List<Workload> job : jobs(running, STARTED)) {
      Resources held = sum(job, TeamUse::heldBy);
      total = total.plus(held);
      note(job, total);
      if (covers(covered, held)) {
        covered = covered.plus(held);
        job.forEach(each -> guaranteed.add(each.id()));
      } else if (pool.guaranteed().stream().anyMatch(held::has)) {
        job.forEach(each -> borrowing.add(each.id()));
      }
    }
    return total;
  }

  /** What cannot start in the room that is free does not count against the work behind it. */
  private void countWanted(List<Workload> listed) {
    Resources claimed = used;
    Resources admitted = Resources.NONE;
    for (List<Workload> job : jobs(listed, QUEUE)) {
      Resources wanted = sum(job, pool::wantedBy);
      if (!wanted.isEmpty()) {
        Resources with = admitted.plus(wanted);
        note(job, used.plus(with));
        admitted = pool.hasFree(with) ? with : admitted;
        if (covers(claimed, wanted)) {
          claimed = claimed.plus(wanted);
          job.stream().filter(each -> !borrows(each)).forEach(each -> guaranteed.add(each.id()));
        } else {
          job.forEach(each -> guaranteed.remove(each.id()));
        }
      }
    }
  }

  private void note(List<Workload> job, Resources total) {
    double share = pool.dominantShare(total::amount);
    job.forEach(each -> shares.put(each.id(), share));
  }

  /** The members of a gang count as one job. */
  private static List<List<Workload>> jobs(List<Workload> workloads, Comparator<Workload> order) {
    Map<Object, List<Workload>> jobs = new LinkedHashMap<>();
    for (Workload each : workloads.stream().sorted(order).toList()) {
      String gang = each.labels().getOrDefault("berth.dev/gang", "");
      jobs.computeIfAbsent(
              gang.isEmpty() ? each.id() : List.of(each.namespace(), gang),
              first -> new ArrayList<>(1))
          .add(each);
    }
    return List.copyOf(jobs.values());
  }

  private static Resources sum(List<Workload> job, Function<Workload, Resources> amounts) {
    return job.stream().map(amounts).reduce(Resources.NONE, Resources::plus);
  }

  private boolean covers(Resources taken, Resources more) {
    List<String> counted = more.names().stream().filter(more::has).filter(this::counts).toList();
    return !counted.isEmpty()
        && counted.stream()
            .allMatch(
                each ->
                    taken
                            .quantity(each)
                            .plus(more.quantity(each))
                            .compareTo(guarantee().quantity(each))
                        <= 0);
  }

  /** A guarantee of cores gives no claim on the devices that others are guaranteed. */
  private boolean counts(String resource) {
    return guarantee().names().contains(resource)
        || (resource.contains("/") && pool.guaranteed().contains(resource));
  }

  public String name() {
    return name;
  }

  public Resources guarantee() {
    return terms.guarantee();
  }

  public double weight() {
    return terms.weight();
  }

  public String minRunTime(String unlessGiven) {
    return Objects.requireNonNullElse(terms.minRunTime(), unlessGiven);
  }

  /** What its running workloads request. */
  public Resources used() {
    return used;
  }

  /** How many of its workloads run. */
  public int running() {
    return totals.running();
  }

  /** How many have yet to start. */
  public int waiting() {
    return totals.waiting();
  }

  /** Its use beyond the guarantee, of the resources that count against one. */
  public Resources borrowed() {
    Map<String, Quantity> beyond = new HashMap<>(used.above(guarantee()).asMap());
    beyond.keySet().removeIf(each -> !counts(each) && !guarantee().isEmpty());
    beyond.keySet().retainAll(pool.guaranteed());
    return Resources.of(beyond);
  }

  /** Its part, from 0 to 1, of the resource of which it uses the largest part of the fleet's. */
  public double share() {
    return pool.dominantShare(used::amount);
  }

  /** The same for its recent use. Only a running service knows any. */
  public double recentShare() {
    return pool.dominantShare(each -> totals.recent().getOrDefault(each, 0.0));
  }

  /** The share of this workload together with those that come before it. */
  public double shareWith(Workload workload) {
    Double share = shares.get(workload.id());
    return share == null ? share() : share;
  }

  /** Whether all that the workload asks for is within the guarantee. */
  public boolean guarantees(Workload workload) {
    return guaranteed.contains(workload.id());
  }

  /** Whether it runs beyond the guarantee, on a resource of which any team has one. */
  public boolean borrows(Workload workload) {
    return borrowing.contains(workload.id());
  }

  @Override
  public String toString() {
    return name;
  }
}
