package dev.berth.engine.problem;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterSet;
import dev.berth.engine.model.LocalSize;
import dev.berth.engine.model.NodeClaim;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Unlisted;
import dev.berth.engine.verdict.Verdict;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What there is to share out before the plan, as rows of amounts: first one for each cluster and
 * resource, then one for each resource of each {@link Limit} and one for each {@link CostLimit}.
 */
public final class Supply {
  private final ClusterIndex clusterIndex;
  private final List<String> resources;
  private final int width;
  private final double[] amountsPerPricedUnit;
  private final long[] allocatable;
  private final long[] free;
  private final long[] realRoom;
  private final long[] capacityRoom;
  private final long[] drift;

  /** What overcommit and headroom add to each capacity row. */
  private final long[] stretch;

  private final Resources[] headroom;
  private final double[] balance;
  private final List<Long> limitRoom = new ArrayList<>();
  private final List<Integer> limitResources = new ArrayList<>();
  private final Map<Integer, Long> exceeded = new TreeMap<>();
  private final BitSet costRows = new BitSet();
  private final LimitSets limitSets = new LimitSets();
  private final @Nullable NodePool[] pools;
  private final @Nullable Reason[] capacityReasons;
  private final @Nullable Reason[] nodeReasons;
  private final @Nullable Reason[] retainReasons;

  Supply(
      ClusterIndex clusterIndex,
      Demands demands,
      List<Item> items,
      Rulings rulings,
      Constraints constraints) {
    this.clusterIndex = clusterIndex;
    resources = demands.resources();
    width = resources.size();
    amountsPerPricedUnit =
        resources.stream()
            .mapToDouble(name -> Tariff.amountsPerPricedUnit(name.replace(Quota.LIMITS, "")))
            .toArray();
    int rows = clusterIndex.size() * resources.size();
    allocatable = perRow(cluster -> cluster.allocatable());
    free = perRow(Cluster::free);
    drift = new long[rows];
    stretch = new long[rows];
    realRoom = new long[rows];
    capacityRoom = new long[rows];
    balance = new double[rows];
    pools = new NodePool[clusterIndex.size()];
    capacityReasons = new Reason[clusterIndex.size()];
    nodeReasons = new Reason[clusterIndex.size()];
    retainReasons = new Reason[rows];
    countChangedNeeds(items, demands);
    headroom = new Resources[clusterIndex.size()];
    Arrays.fill(headroom, Resources.NONE);
    for (Verdict.Headroom verdict : rulings.fleetWide(Verdict.Headroom.class)) {
      int cluster = clusterIndex.indexOf(verdict.cluster().name());
      headroom[cluster] = headroom[cluster].plus(verdict.amounts());
    }
    stretch(rulings);
    constraints.addRows(new RowBuilder(demands.claims()), items, rulings);
    limitSets.assign(clusterIndex.size());
    rulings
        .fleetWide(Verdict.Balance.class)
        .forEach(verdict -> weighBalance(verdict, items, rulings.unlisted()));
  }

  private long[] perRow(Function<Cluster, Resources> amounts) {
    long[] rows = new long[clusterIndex.size() * resources.size()];
    Arrays.setAll(
        rows,
        row -> {
          String name = resources.get(row % resources.size());
          return amounts
              .apply(clusterIndex.cluster(row / resources.size()))
              .quantity(name)
              .unitsRoundedDown(name);
        });
    return rows;
  }

  /**
   * A manifest that changes the requests of what runs changes them wherever it runs. Where dispatch
   * is suspended the old pods stay, so smaller ones free nothing.
   */
  private void countChangedNeeds(List<Item> items, Demands demands) {
    for (Item item : items) {
      Workload workload = item.workload();
      for (int i = 0;
          workload.runningNeeds() != null && i < workload.activeClusters().size();
          i++) {
        Share share = workload.activeClusters().get(i);
        int cluster = clusterIndex.indexOf(share.cluster());
        if (cluster < 0) {
          continue;
        }
        LocalSize running = workload.runningSizeOn(clusterIndex.cluster(cluster));
        Demand unit = demands.of(running, item.workload());
        for (int r = 0; r < resources.size(); r++) {
          long was =
              Amounts.times(
                  unit.amountOf(r), running.unitsRun(running.needs().unitsOf(share.replicas())));
          long grown = item.amountOn(cluster, r, item.current().unitsOn(cluster)) - was;
          if (grown < 0 && workload.suspendsDispatchTo(clusterIndex.cluster(cluster))) {
            continue;
          }
          drift[row(cluster, r)] = Amounts.plus(drift[row(cluster, r)], grown);
          free[row(cluster, r)] = Amounts.plus(free[row(cluster, r)], -grown);
        }
      }
    }
  }

  private void stretch(Rulings rulings) {
    for (Verdict.Overcommit verdict : rulings.fleetWide(Verdict.Overcommit.class)) {
      int resource = resources.indexOf(verdict.resource());
      if (resource >= 0) {
        int row = row(clusterIndex.indexOf(verdict.cluster().name()), resource);
        BigDecimal gained =
            BigDecimal.valueOf(verdict.factor())
                .subtract(BigDecimal.ONE)
                .multiply(BigDecimal.valueOf(allocatable[row]));
        stretch[row] =
            Math.max(
                stretch[row], gained.min(BigDecimal.valueOf(Quantity.MAX_UNITS / 4)).longValue());
      }
    }
    for (int row = 0; row < free.length; row++) {
      stretch[row] += growth(row);
    }
    Arrays.fill(realRoom, Amounts.UNLIMITED);
    Arrays.fill(capacityRoom, Amounts.UNLIMITED);
  }

  private long growth(int row) {
    String name = resources.get(row % resources.size());
    return Math.min(
        Quantity.MAX_UNITS / 4,
        headroom[row / resources.size()].quantity(name).unitsRoundedDown(name));
  }

  /** How constraints add their rows. A cluster's rows are unlimited until one says otherwise. */
  public final class RowBuilder {
    private final List<NodeClaim> claims;

    private RowBuilder(List<NodeClaim> claims) {
      this.claims = claims;
    }

    public void limitToFree(Cluster cluster, Reason reason) {
      int index = clusterIndex.indexOf(cluster.name());
      capacityReasons[index] = reason;
      for (int resource = 0; resource < resources.size(); resource++) {
        int row = row(index, resource);
        if (takesRoom(resource)) {
          capacityRoom[row] = Math.max(0, free[row] + stretch[row]);
          realRoom[row] = Math.max(0, free[row] + stretch[row] - growth(row));
        }
      }
    }

    public void retain(Cluster cluster, String resource, Reason reason) {
      if (resources.contains(resource) && limited(cluster)) {
        retainReasons[row(clusterIndex.indexOf(cluster.name()), resources.indexOf(resource))] =
            reason;
      }
    }

    public boolean limited(Cluster cluster) {
      return capacityReasons[clusterIndex.indexOf(cluster.name())] != null;
    }

    public long room(Cluster cluster, String resource) {
      return capacityRoom[row(clusterIndex.indexOf(cluster.name()), resources.indexOf(resource))];
    }

    public void addNodes(Cluster cluster, Reason reason) {
      int index = clusterIndex.indexOf(cluster.name());
      if (pools[index] == null && !(cluster.nodes().isEmpty() && cluster.grades().isEmpty())) {
        pools[index] = new NodePool(cluster, headroom[index], resources, claims);
        nodeReasons[index] = reason;
      }
    }

    /**
     * A row for each capped resource, which the members book on those clusters.
     *
     * @param exceeding by how much the members are to blame for being over it already
     */
    public void addLimit(
        Reason reason,
        ClusterSet set,
        Resources capped,
        List<Item> members,
        boolean reserves,
        ToLongFunction<String> room,
        ToLongFunction<String> exceeding) {
      int[] rows = new int[resources.size()];
      for (int r = 0; r < rows.length; r++) {
        rows[r] = capped.names().contains(resources.get(r)) ? rows() : -1;
        if (rows[r] >= 0) {
          long left = room.applyAsLong(resources.get(r));
          addRow(r, left, left < 0 ? exceeding.applyAsLong(resources.get(r)) : 0);
        }
      }
      BitSet clusters = clusterIndex.members(set);
      Limit limit =
          new Limit(
              reason, clusters, clusters.cardinality() == clusterIndex.size(), reserves, rows);
      limitSets.add(limit, members);
    }

    /** A row of money, of which {@code unlisted} is spent by workloads outside the fleet. */
    public void addCostLimit(
        Verdict.CostLimit verdict, List<Item> members, List<Verdict.Price> prices, long unlisted) {
      CostLimit limit = new CostLimit(verdict, prices, clusterIndex, resources, rows());
      long left = CostLimit.amount(verdict.most()) - unlisted;
      for (Item item : members) {
        item.bind(limit);
        left = Amounts.plus(left, -limit.spentBy(item));
      }
      costRows.set(rows());
      addRow(resources.indexOf(Resources.PODS), left, -left);
    }

    private void addRow(int resource, long room, long over) {
      if (over > 0) {
        exceeded.put(rows(), over);
      }
      limitRoom.add(room);
      limitResources.add(resource);
    }

    /** What the members take of a resource on the clusters before the plan. */
    public long used(List<Item> members, ClusterSet clusters, String name) {
      int resource = resources.indexOf(name);
      BitSet covered = clusterIndex.members(clusters);
      boolean sole = covered.cardinality() == 1;
      long used = 0;
      for (Item item : members) {
        Layout current = item.current();
        for (int i = 0; i < current.size(); i++) {
          if (covered.get(current.clusters()[i])
              && !item.workload()
                  .finishedOn()
                  .contains(clusterIndex.cluster(current.clusters()[i]).name())) {
            used =
                Amounts.plus(
                    used,
                    sole
                        ? item.amountOn(current.clusters()[i], resource, current.units()[i])
                        : Amounts.times(item.demand().amountOf(resource), current.units()[i]));
          }
        }
      }
      return used;
    }
  }

  /** Scaled so that a typical replica costs the weight times the cluster's share in use. */
  private void weighBalance(Verdict.Balance verdict, List<Item> items, Unlisted unlisted) {
    int resource = resources.indexOf(verdict.resource());
    double typical =
        resource < 0
            ? 0
            : unlisted.averageRequest(
                verdict.resource(),
                items.stream()
                    .mapToLong(item -> item.demand().amountOf(resource))
                    .filter(amount -> amount > 0)
                    .summaryStatistics());
    for (int cluster = 0; typical > 0 && cluster < clusterIndex.size(); cluster++) {
      int row = row(cluster, resource);
      balance[row] +=
          allocatable[row] > 0 ? verdict.weight() / (2 * typical * allocatable[row]) : 0;
    }
  }

  public List<String> resources() {
    return resources;
  }

  public int row(int cluster, int resource) {
    return cluster * width + resource;
  }

  public int capacityRows() {
    return free.length;
  }

  public int rows() {
    return free.length + limitRoom.size();
  }

  public int resourceOf(int row) {
    return row < free.length ? row % resources.size() : limitResources.get(row - free.length);
  }

  /** What a plan may add to the row; {@link Amounts#UNLIMITED} if no rule limits it. */
  public long room(int row) {
    return row < free.length ? capacityRoom[row] : Math.max(0, limitRoom.get(row - free.length));
  }

  /** False for the sum of containers' limits, which only a quota counts. */
  public boolean takesRoom(int resource) {
    return !resources.get(resource).startsWith(Quota.LIMITS);
  }

  /** The part of a capacity row's room that is yet to be autoscaled. */
  public long headroom(int row) {
    return capacityRoom[row] - realRoom[row];
  }

  /** The part of a row's room that its cluster's nodes could not hold however well pods packed. */
  public long unseatable(int row) {
    NodePool pool = row < free.length ? pools[row / resources.size()] : null;
    return pool == null || capacityRoom[row] == Amounts.UNLIMITED
        ? 0
        : Math.max(0, capacityRoom[row] - pool.total(row % resources.size()));
  }

  /** What the cluster reports as free, whatever the rules make of it. It may be negative. */
  public long free(int row) {
    return free[row];
  }

  /** What a capacity row would have room for if nothing ran. */
  public long size(int row) {
    return capacityRoom[row] == Amounts.UNLIMITED
        ? Amounts.UNLIMITED
        : allocatable[row] + stretch[row];
  }

  /** By how much the row is over already, which {@link #room} does not show. */
  public long excess(int row) {
    return Math.max(
        0, row < free.length ? -(free[row] + stretch[row]) : -limitRoom.get(row - free.length));
  }

  /** The part of {@link #excess} that is drift: bindings' own use beyond a rule's cap. */
  public long exceeded(int row) {
    return exceeded.getOrDefault(row, 0L);
  }

  public boolean anyExceeded() {
    return !exceeded.isEmpty();
  }

  /** Whether the row is a {@link CostLimit}'s, and so of no one resource. */
  public boolean holdsMoney(int row) {
    return costRows.get(row);
  }

  public long allocatable(int row) {
    return allocatable[row];
  }

  /** By how much changed manifests raise the use of a capacity row before anything is placed. */
  public long drift(int row) {
    return drift[row];
  }

  /** What the square of a capacity row's use costs; negative if packed use is wished for. */
  public double balance(int row) {
    return balance[row];
  }

  public @Nullable NodePool pool(int cluster) {
    return pools[cluster];
  }

  public @Nullable Reason capacityReason(int cluster) {
    return capacityReasons[cluster];
  }

  /** Null unless leaving frees nothing of the capacity row. */
  public @Nullable Reason retainReason(int row) {
    return retainReasons[row];
  }

  /** What the item ran of a resource that leaving does not free. It stays the item's to use. */
  public long retained(Item item, int cluster, int resource) {
    return retainReasons[row(cluster, resource)] == null || !item.current().has(cluster)
        ? 0
        : Amounts.times(
            item.demandOn(cluster).amountOf(resource),
            item.unitsBooked(cluster, item.current().unitsOn(cluster)));
  }

  /** The part of an amount that the item has to find room for. */
  public long charged(Item item, int cluster, int resource, long amount) {
    return Math.max(0, amount - retained(item, cluster, resource));
  }

  public @Nullable Reason nodeReason(int cluster) {
    return nodeReasons[cluster];
  }

  /** The amount in cores, GiB or devices, which is what a price or a penalty is for. */
  public double inPricedUnits(int resource, long amount) {
    return amount / amountsPerPricedUnit[resource];
  }

  /** The name of that unit. */
  public String pricedUnit(int resource) {
    return (amountsPerPricedUnit[resource] == Tariff.GIB ? "GiB " : "") + resources.get(resource);
  }

  /** What is needed, in words, and never understated. */
  public String amount(int resource, long units) {
    String name = resources.get(resource);
    return Quantity.ofUnits(name, Math.max(0, units)).roundedUp() + " " + name;
  }

  /** What there is, never overstated. */
  public Quantity quantity(int resource, long units) {
    return Quantity.ofUnits(resources.get(resource), Math.max(0, units)).roundedDown();
  }
}
