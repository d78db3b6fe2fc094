package dev.berth.engine.verdict;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.LocalSize;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Turns shares into plain limits. What a share allows depends on how much is placed, so each starts
 * as a share of all that is asked for, and is lowered to fit a plan that placed less.
 */
public final class ShareCaps {
  /** After that many, a cap drops at once to what the other clusters' use supports. */
  private static final int GENTLE_LOWERINGS = 2;

  /** Units of a share's resource: on all clusters, and on its own. */
  private record Use(long all, long there) {}

  private final Fleet fleet;
  private final Rulings rulings;
  private final Map<Verdict.ShareLimit, Long> caps = new LinkedHashMap<>();
  private int lowerings;

  /** A share that has its limit already is left as it is. */
  public ShareCaps(Fleet fleet, Rulings rulings) {
    this.fleet = fleet;
    this.rulings = rulings;
    List<Verdict.ShareLimit> shares = rulings.fleetWide(Verdict.ShareLimit.class);
    Set<List<Object>> limited =
        (shares.isEmpty() ? List.<Verdict.Limit>of() : rulings.fleetWide(Verdict.Limit.class))
            .stream().map(ShareCaps::key).collect(Collectors.toSet());
    for (Verdict.ShareLimit share : shares) {
      if (!limited.contains(key(share.capping(0)))) {
        caps.put(share, part(asked(share), share.percent(), 100));
      }
    }
  }

  private static List<Object> key(Verdict.Limit limit) {
    return List.of(limit.reason(), limit.workloads(), limit.clusters(), limit.caps().names());
  }

  /** The rulings, with a limit for each share. */
  public Rulings rulings() {
    if (caps.isEmpty()) {
      return rulings;
    }
    Scope.Builder scope = Scope.builder();
    Unlisted unlisted = rulings.unlisted();
    Map<Verdict, Resources> use = new HashMap<>(unlisted.use());
    caps.forEach(
        (share, cap) -> {
          scope.limit(share.capping(cap));
          use.put(share.capping(cap), unlisted.use(share.capping(0)));
        });
    return rulings
        .within(scope.build())
        .beside(new Unlisted(use, unlisted.requested(), unlisted.requesters()));
  }

  public boolean any() {
    return !caps.isEmpty();
  }

  /** Makes each cap the share of what runs once workloads have these clusters. */
  public ShareCaps fitting(Function<Workload, List<Share>> clusters) {
    caps.replaceAll((share, cap) -> part(use(share, clusters).all, share.percent(), 100));
    return this;
  }

  /** Makes each cap one that no plan reaches. */
  public ShareCaps lifted() {
    caps.replaceAll((share, cap) -> Quantity.MAX_UNITS / 4);
    return this;
  }

  /** Lowers the caps that let a plan with these clusters break its share. False if none did. */
  public boolean lowerFor(Function<Workload, List<Share>> clusters) {
    boolean lowered = false;
    for (Map.Entry<Verdict.ShareLimit, Long> cap : caps.entrySet()) {
      double percent = cap.getKey().percent();
      Use use = use(cap.getKey(), clusters);
      long due = part(use.all, percent, 100);
      if (use.there > due && due < cap.getValue()) {
        lowered = true;
        cap.setValue(
            lowerings < GENTLE_LOWERINGS || percent == 100
                ? due
                : Math.min(due, part(Math.max(0, use.all - use.there), percent, 100 - percent)));
      }
    }
    lowerings++;
    return lowered;
  }

  private long asked(Verdict.ShareLimit share) {
    double units = (double) rulings.unlisted().units(share, share.resource());
    for (Workload each : members(share)) {
      long running =
          each.activeClusters().stream().mapToLong(on -> each.needs().unitsOf(on.replicas())).sum();

      units +=
          (double) unit(each.size(), share.resource())
              * (double) Math.max(running, copies(each) * each.needs().unitsOf(each.replicas()));
    }
    return (long) units;
  }

  private long copies(Workload workload) {
    if (!workload.hasPlacement()
        || Prevailing.first(rulings.binding(workload), Verdict.Hold.class) != null) {
      return 0;
    }
    if (workload.divided()) {
      return 1;
    }
    return workload.running() && !workload.placementChanged() && workload.evictedFrom().isEmpty()
        ? workload.activeClusters().size()
        : Math.min(workload.placement().maxClusters(), fleet.clusters().size());
  }

  private Use use(Verdict.ShareLimit share, Function<Workload, List<Share>> clusters) {
    String resource = share.resource();
    Map<String, Cluster> known =
        fleet.clusters().stream().collect(Collectors.toMap(Cluster::name, each -> each));
    boolean sole = fleet.clusters().stream().filter(share.clusters()::matches).count() == 1;
    double all = (double) rulings.unlisted().units(share, resource);
    double there = (double) rulings.unlisted().units(share.capping(0), resource);
    for (Workload each : members(share)) {
      for (Share on : clusters.apply(each)) {
        Cluster cluster = known.get(on.cluster());
        if (cluster != null && !each.finishedOn().contains(on.cluster())) {
          int units = each.needs().unitsOf(on.replicas());
          LocalSize local = sole ? each.sizeOn(cluster) : each.size();
          all += (double) unit(each.size(), resource) * units;
          there +=
              share.clusters().matches(cluster)
                  ? (double) unit(local, resource) * local.unitsRun(units)
                  : 0;
        }
      }
    }
    return new Use((long) all, (long) there);
  }

  private List<Workload> members(Verdict.ShareLimit share) {
    return fleet.workloads().stream().filter(share.workloads()::contains).toList();
  }

  private static long unit(LocalSize size, String resource) {
    double sum = 0;
    for (Component part : size.needs().unitParts()) {
      sum +=
          (double) part.requirements().footprint().quantity(resource).units(resource)
              * part.replicas();
    }
    return (long) sum;
  }

  private static long part(long units, double over, double under) {
    return BigDecimal.valueOf(units)
        .multiply(BigDecimal.valueOf(over))
        .divideToIntegralValue(BigDecimal.valueOf(under))
        .min(BigDecimal.valueOf(Long.MAX_VALUE))
        .longValue();
  }
}
