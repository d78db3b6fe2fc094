package dev.berth.engine.model;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;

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
  private final List<Workload> running;

  /** The guarantee, of the resources that count against it; -1 for the others. */
  private final double[] limits;

  private final double[] used;
  private final double recentShare;
  private final Map<WorkloadId, Standing> standings = new HashMap<>();

  private record Standing(double share, boolean guaranteed, boolean borrows) {}

  /**
   * @param others its totals, less the use of the workloads that are listed
   */
  public Team(
      String name, TeamTerms terms, SharedPool pool, TeamUse others, List<Workload> listed) {
    this.name = name;
    this.terms = terms;
    this.pool = pool;
    totals = others;
    running = listed.stream().filter(Workload::running).toList();
    limits = pool.amounts(each -> counts(each) ? terms.guarantee().amount(each) : -1, 1);
    recentShare =
        pool.dominantShare(pool.amounts(each -> others.recent().getOrDefault(each, 0.0), 1));
    used = countRunning(pool.amounts(others.used()::amount, 1));
    countWanted(listed);
  }

  private double[] countRunning(double[] unlisted) {
    double[] total = unlisted;
    double[] covered = unlisted;
    for (List<Workload> job : jobs(running, STARTED)) {
      double[] held = sum(job, pool::heldBy);
      total = SharedPool.plus(total, held);
      boolean within = covers(covered, held);
      covered = within ? SharedPool.plus(covered, held) : covered;
      Standing standing = new Standing(pool.dominantShare(total), within, !within && lent(held));
      job.forEach(each -> standings.put(each.id(), standing));
    }
    return total;
  }

  /** What cannot start in the room that is free does not count against the work behind it. */
  private void countWanted(List<Workload> listed) {
    double[] claimed = used;
    double[] admitted = pool.none();
    if (listed.stream().allMatch(each -> isNothing(pool.wantedBy(each)))) {
      return;
    }
    for (List<Workload> job : jobs(listed, QUEUE)) {
      double[] wanted = sum(job, pool::wantedBy);
      if (!isNothing(wanted)) {
        double[] with = SharedPool.plus(admitted, wanted);
        double share = pool.dominantShare(SharedPool.plus(used, with));
        admitted = pool.hasFree(with) ? with : admitted;
        boolean within = covers(claimed, wanted);
        claimed = within ? SharedPool.plus(claimed, wanted) : claimed;
        for (Workload each : job) {
          standings.put(each.id(), new Standing(share, within && !borrows(each), borrows(each)));
        }
      }
    }
  }

  private static boolean isNothing(double[] amounts) {
    return Arrays.equals(amounts, new double[amounts.length]);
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

  private double[] sum(List<Workload> job, Function<Workload, double[]> amounts) {
    double[] sum = pool.none();
    for (Workload each : job) {
      sum = SharedPool.plus(sum, amounts.apply(each));
    }
    return sum;
  }

  private boolean covers(double[] taken, double[] more) {
    boolean counted = false;
    for (int k = 0; k < limits.length; k++) {
      if (more[k] > 0 && limits[k] >= 0) {
        if (taken[k] + more[k] > limits[k]) {
          return false;
        }
        counted = true;
      }
    }
    return counted;
  }

  /** Whether any of it is of a resource that some team is guaranteed. */
  private boolean lent(double[] held) {
    return IntStream.range(0, held.length)
        .anyMatch(k -> held[k] > 0 && pool.isGuaranteed(pool.resources().get(k)));
  }

  /** A guarantee of cores gives no claim on the devices that others are guaranteed. */
  private boolean counts(String resource) {
    return guarantee().names().contains(resource)
        || (resource.contains("/") && pool.isGuaranteed(resource));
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
    return running.stream().map(TeamUse::heldBy).reduce(totals.used(), Resources::plus);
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
    Map<String, Quantity> beyond = new HashMap<>(used().above(guarantee()).asMap());
    beyond.keySet().removeIf(each -> !counts(each) && !guarantee().isEmpty());
    beyond.keySet().removeIf(each -> !pool.isGuaranteed(each));
    return Resources.of(beyond);
  }

  /** Its part, from 0 to 1, of the resource of which it uses the largest part of the fleet's. */
  public double share() {
    return pool.dominantShare(used);
  }

  /** The same for its recent use. Only a running service knows any. */
  public double recentShare() {
    return recentShare;
  }

  /** The share of this workload together with those that come before it. */
  public double shareWith(Workload workload) {
    return standing(workload).share;
  }

  /** Whether all that the workload asks for is within the guarantee. */
  public boolean guarantees(Workload workload) {
    return standing(workload).guaranteed;
  }

  /** Whether it runs beyond the guarantee, on a resource of which any team has one. */
  public boolean borrows(Workload workload) {
    return standing(workload).borrows;
  }

  private Standing standing(Workload workload) {
    Standing known = standings.get(workload.id());
    return known == null ? new Standing(share(), false, false) : known;
  }

  @Override
  public String toString() {
    return name;
  }
}
