package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.LocalSize;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Unlisted;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Workloads;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Checks capacity, reservations and limits, each as an account that the plan must not overdraw. */
final class RoomCheck {
  /** What is left of some resources for some workloads on some clusters. */
  private record Account(
      String name,
      Predicate<ProposalWithVerdicts> charges,
      Predicate<String> covers,
      Map<String, BigInteger> left,
      boolean everyResource,
      boolean oneCluster,
      Set<String> retained) {
    boolean counts(String resource) {
      return everyResource ? !resource.startsWith(Quota.LIMITS) : left.containsKey(resource);
    }

    void charge(Map<String, BigInteger> unit, long units, int sign) {
      unit.forEach(
          (resource, amount) -> {
            if ((units > 0 || (units < 0 && !retained.contains(resource))) && counts(resource)) {
              left.merge(
                  resource, amount.multiply(BigInteger.valueOf(-units * sign)), BigInteger::add);
            }
          });
    }

    void check(Consumer<String> violation) {
      left.forEach(
          (resource, amount) -> {
            if (amount.signum() < 0) {
              Quantity over = Quantity.ofUnits(resource, amount.negate().longValue()).roundedUp();
              String note = retained.contains(resource) ? ", which leaving does not free" : "";
              violation.accept(name + " is over by " + over + " " + resource + note);
            }
          });
    }
  }

  private final Map<String, Cluster> clusters;
  private final List<ProposalWithVerdicts> plan;
  private final Unlisted unlisted;
  private final Map<LocalSize, Map<String, BigInteger>> unitBySize = new ConcurrentHashMap<>();
  private final boolean capsLimits;
  private final Map<String, List<Account>> byCluster = new LinkedHashMap<>();
  private final Map<String, List<Account>> byNamespace = new TreeMap<>();
  private final List<Account> fleetWide = new ArrayList<>();

  RoomCheck(List<ProposalWithVerdicts> plan, Map<String, Cluster> clusters, Rulings rulings) {
    this.plan = plan;
    unlisted = rulings.unlisted();
    this.clusters = clusters;
    capsLimits =
        rulings.fleetWide(Verdict.Limit.class).stream()
            .flatMap(limit -> limit.caps().names().stream())
            .anyMatch(name -> name.startsWith(Quota.LIMITS));
    openCapacity(rulings);
    Map<String, List<ProposalWithVerdicts>> running =
        plan.stream()
            .filter(each -> each.workload.running())
            .collect(Collectors.groupingBy(each -> each.workload.namespace()));
    for (Verdict.Limit limit : rulings.fleetWide(Verdict.Limit.class)) {
      Optional<String> namespace = limit.workloads().namespace();
      Predicate<String> covers =
          name -> clusters.containsKey(name) && limit.clusters().matches(clusters.get(name));
      boolean oneCluster = clusters.keySet().stream().filter(covers).limit(2).count() == 1;
      Map<String, BigInteger> used =
          use(
              namespace.map(name -> running.getOrDefault(name, List.of())).orElse(plan),
              limit.workloads(),
              covers,
              oneCluster);
      add(used, roundedDown(unlisted.use(limit)), 1);
      roundedUp(limit.reported())
          .forEach((name, units) -> used.merge(name, units, BigInteger::max));
      Map<String, BigInteger> left = roundedDown(limit.caps());
      add(left, used, -1);
      left.keySet().retainAll(limit.caps().names());
      left.replaceAll((name, amount) -> amount.max(BigInteger.ZERO));
      namespace
          .map(name -> byNamespace.computeIfAbsent(name, key -> new ArrayList<>()))
          .orElse(fleetWide)
          .add(
              new Account(
                  limit.reason().text(),
                  each -> limit.workloads().contains(each.workload),
                  covers,
                  left,
                  false,
                  oneCluster,
                  Set.of()));
    }
    plan.forEach(each -> book(each, 1));
  }

  /** Charges what the plan changes for the workload, or with a sign of -1 takes that back. */
  void book(ProposalWithVerdicts each, int sign) {
    for (String cluster : each.touched()) {
      for (Account account : accounts(each, cluster)) {
        LocalSize size = size(each, cluster, account.oneCluster);
        long added =
            (long) size.unitsRun(unitsAfter(each, cluster, account))
                - size.unitsRun(each.before.getOrDefault(cluster, 0));
        account.charge(unit(size), added, sign);
      }
    }
  }

  private int unitsAfter(ProposalWithVerdicts each, String cluster, Account account) {
    Integer units = each.after.get(cluster);
    return units == null ? 0 : Math.max(units, kept(each, cluster, account));
  }

  /** An account of several clusters counts what bindings say, as Karmada's quotas do. */
  private int kept(ProposalWithVerdicts each, String name, Account account) {
    Cluster cluster = clusters.get(name);
    return account.oneCluster && cluster != null ? each.kept(cluster) : 0;
  }

  void check(Consumer<String> violation) {
    checkClusters(violation);
    byNamespace.values().stream().flatMap(List::stream).forEach(each -> each.check(violation));
    fleetWide.forEach(each -> each.check(violation));
  }

  /** Capacity and reservations alone. */
  void checkClusters(Consumer<String> violation) {
    byCluster.values().stream().flatMap(List::stream).forEach(each -> each.check(violation));
  }

  /** Whether that many more of the workload's units would fit the cluster after the plan. */
  boolean hasRoom(ProposalWithVerdicts each, String cluster, int units) {
    int has = each.after.getOrDefault(cluster, 0);
    for (Account account : accounts(each, cluster)) {
      LocalSize size = size(each, cluster, account.oneCluster);
      BigInteger more =
          BigInteger.valueOf(
              size.replicas() == LocalSize.ASSIGNED
                  ? Math.max((long) has + units, kept(each, cluster, account))
                      - unitsAfter(each, cluster, account)
                  : size.unitsRun(Math.max(has, units)) - size.unitsRun(has));
      for (Map.Entry<String, BigInteger> need : unit(size).entrySet()) {
        BigInteger left = account.left.getOrDefault(need.getKey(), BigInteger.ZERO);
        if (account.counts(need.getKey()) && need.getValue().multiply(more).compareTo(left) > 0) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * An account of several clusters counts a workload without its overrides, as Karmada's quotas do.
   */
  private LocalSize size(ProposalWithVerdicts each, String name, boolean withOverrides) {
    Cluster cluster = clusters.get(name);
    return withOverrides && cluster != null ? each.workload.sizeOn(cluster) : each.workload.size();
  }

  private void openCapacity(Rulings rulings) {
    Map<String, Map<String, BigInteger>> rooms = new TreeMap<>();
    for (Verdict.Capacity each : rulings.fleetWide(Verdict.Capacity.class)) {
      rooms.put(each.cluster().name(), roundedDown(each.cluster().free()));
    }
    Map<List<String>, Double> factors = new HashMap<>();
    for (Verdict.Overcommit each : rulings.fleetWide(Verdict.Overcommit.class)) {
      factors.merge(List.of(each.cluster().name(), each.resource()), each.factor(), Math::max);
    }
    factors.forEach(
        (key, factor) -> {
          Cluster cluster = Objects.requireNonNull(clusters.get(key.get(0)));
          String resource = key.get(1);
          BigDecimal extra =
              BigDecimal.valueOf(
                      cluster.allocatable().quantity(resource).unitsRoundedDown(resource))
                  .multiply(BigDecimal.valueOf(factor).subtract(BigDecimal.ONE));
          rooms
              .getOrDefault(cluster.name(), new TreeMap<>())
              .merge(resource, extra.toBigInteger(), BigInteger::add);
        });
    NodeCheck.headroom(rulings)
        .forEach(
            (name, amounts) ->
                add(rooms.getOrDefault(name, new TreeMap<>()), roundedDown(amounts), 1));
    for (ProposalWithVerdicts each : plan) {
      for (Share share :
          each.workload.runningNeeds() == null
              ? List.<Share>of()
              : each.workload.activeClusters()) {
        Map<String, BigInteger> room = rooms.get(share.cluster());
        Cluster cluster = clusters.get(share.cluster());
        if (room != null && cluster != null) {
          LocalSize was = each.workload.runningSizeOn(cluster);
          LocalSize now = each.workload.sizeOn(cluster);
          Map<String, BigInteger> freed = new TreeMap<>();
          add(freed, unit(was), was.unitsRun(was.needs().unitsOf(share.replicas())));
          add(freed, unit(now), -now.unitsRun(now.needs().unitsOf(share.replicas())));
          if (each.workload.suspendsDispatchTo(cluster)) {
            freed.values().removeIf(amount -> amount.signum() > 0);
          }
          add(room, freed, 1);
        }
      }
    }
    Map<String, Set<String>> retained =
        rulings.fleetWide(Verdict.Retain.class).stream()
            .collect(
                Collectors.groupingBy(
                    each -> each.cluster().name(),
                    Collectors.mapping(Verdict.Retain::resource, Collectors.toSet())));
    rooms.forEach(
        (name, room) -> {
          room.replaceAll((resource, amount) -> amount.max(BigInteger.ZERO));
          Set<String> kept = retained.getOrDefault(name, Set.of());
          Account capacity =
              new Account(
                  name + "'s capacity",
                  each -> !each.waived,
                  name::equals,
                  new LinkedHashMap<>(room),
                  true,
                  true,
                  kept);
          byCluster.put(name, new ArrayList<>(List.of(capacity)));
        });
    rulings.fleetWide(Verdict.Reserve.class).stream()
        .filter(each -> rooms.containsKey(each.cluster().name()))
        .collect(Collectors.groupingBy(each -> each.cluster().name()))
        .forEach(
            (name, reserves) ->
                openReserves(name, reserves, Objects.requireNonNull(rooms.get(name))));
  }

  private void openReserves(
      String cluster, List<Verdict.Reserve> reserves, Map<String, BigInteger> room) {
    List<List<Verdict.Reserve>> combinations = new ArrayList<>(List.of(reserves));
    reserves.forEach(
        one ->
            combinations.add(
                reserves.stream()
                    .filter(each -> each.owners() == null || each.equals(one))
                    .toList()));
    for (List<Verdict.Reserve> kept : new LinkedHashSet<>(combinations)) {
      Map<String, BigInteger> left = new TreeMap<>();
      for (Verdict.Reserve reserve : kept) {
        Map<String, BigInteger> taken =
            reserve.owners() == null
                ? Map.of()
                : use(plan, reserve.owners(), cluster::equals, true);
        for (Map.Entry<String, BigInteger> amount : roundedUp(reserve.amounts()).entrySet()) {
          String name = amount.getKey();
          BigInteger unused =
              amount
                  .getValue()
                  .subtract(taken.getOrDefault(name, BigInteger.ZERO))
                  .subtract(BigInteger.valueOf(unlisted.units(reserve, name)))
                  .max(BigInteger.ZERO);
          BigInteger before = left.getOrDefault(name, room.getOrDefault(name, BigInteger.ZERO));
          left.put(name, before.subtract(unused).max(BigInteger.ZERO));
        }
      }
      List<Workloads> owners =
          kept.stream().map(Verdict.Reserve::owners).filter(Objects::nonNull).toList();
      Predicate<ProposalWithVerdicts> outsider =
          each -> !each.waived && owners.stream().noneMatch(set -> set.contains(each.workload));
      String name = cluster + "'s unreserved room";
      Objects.requireNonNull(byCluster.get(cluster))
          .add(new Account(name, outsider, cluster::equals, left, false, true, Set.of()));
    }
  }

  private List<Account> accounts(ProposalWithVerdicts each, String cluster) {
    List<Account> accounts = new ArrayList<>(byCluster.getOrDefault(cluster, List.of()));
    if (!byNamespace.isEmpty()) {
      accounts.addAll(byNamespace.getOrDefault(each.workload.namespace(), List.of()));
    }
    accounts.addAll(fleetWide);
    accounts.removeIf(account -> !account.charges.test(each) || !account.covers.test(cluster));
    return accounts;
  }

  private Map<String, BigInteger> use(
      List<ProposalWithVerdicts> among,
      Workloads workloads,
      Predicate<String> covers,
      boolean oneCluster) {
    Map<String, BigInteger> use = new TreeMap<>();
    for (ProposalWithVerdicts each : among) {
      if (!each.before.isEmpty() && workloads.contains(each.workload)) {
        each.before.forEach(
            (cluster, units) -> {
              if (covers.test(cluster) && !each.workload.finishedOn().contains(cluster)) {
                LocalSize size = size(each, cluster, oneCluster);
                add(use, unit(size), size.unitsRun(units));
              }
            });
      }
    }
    return use;
  }

  private Map<String, BigInteger> unit(LocalSize size) {
    return unitBySize.computeIfAbsent(
        size,
        key -> {
          Map<String, BigInteger> unit = roundedUp(capsLimits ? key.quotaLimits() : Resources.NONE);
          for (Component part : key.needs().unitParts()) {
            Map<String, BigInteger> pod = roundedUp(part.requirements().footprint());
            pod.replaceAll((name, request) -> request.max(BigInteger.ZERO));
            add(unit, pod, part.replicas());
          }
          return unit;
        });
  }

  private static void add(
      Map<String, BigInteger> sum, Map<String, BigInteger> amounts, long times) {
    amounts.forEach(
        (name, amount) ->
            sum.merge(name, amount.multiply(BigInteger.valueOf(times)), BigInteger::add));
  }

  private static Map<String, BigInteger> roundedDown(Resources room) {
    return inUnits(room, Quantity::unitsRoundedDown);
  }

  private static Map<String, BigInteger> roundedUp(Resources requests) {
    return inUnits(requests, Quantity::units);
  }

  private static Map<String, BigInteger> inUnits(
      Resources resources, BiFunction<Quantity, String, Long> units) {
    Map<String, BigInteger> amounts = new TreeMap<>();
    for (String name : resources.names()) {
      amounts.put(name, BigInteger.valueOf(units.apply(resources.quantity(name), name)));
    }
    return amounts;
  }
}
