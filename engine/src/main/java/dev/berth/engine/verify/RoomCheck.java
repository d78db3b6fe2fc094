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
import java.util.Collection;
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
      Set<String> retained) {}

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
      limit
          .reported()
          .asMap()
          .forEach(
              (name, amount) ->
                  used.merge(name, BigInteger.valueOf(amount.units(name)), BigInteger::max));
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
        charge(account, unit(size), added, sign);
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
    check(byNamespace.values(), violation);
    check(List.of(fleetWide), violation);
  }

  /** Capacity and reservations alone. */
  void checkClusters(Consumer<String> violation) {
    check(byCluster.values(), violation);
  }

  private static void check(Collection<List<Account>> accounts, Consumer<String> violation) {
    accounts.stream()
        .flatMap(List::stream)
        .forEach(
            account ->
                account.left.forEach(
                    (resource, amount) -> {
                      if (amount.signum() < 0) {
                        violation.accept(
                            account.name
                                + " is over by "
                                + Quantity.ofUnits(resource, amount.negate().longValue())
                                    .roundedUp()
                                + " "
                                + resource
                                + (account.retained.contains(resource)
                                    ? ", which leaving does not free"
                                    : ""));
                      }
                    }));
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
        if (counts(account, need.getKey())
            && need.getValue()
                    .multiply(more)
                    .compareTo(account.left.getOrDefault(need.getKey(), BigInteger.ZERO))
                > 0) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean counts(Account account, String resource) {
    return account.everyResource
        ? !resource.startsWith(Quota.LIMITS)
        : account.left.containsKey(resource);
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
    rulings
        .fleetWide(Verdict.Capacity.class)
        .forEach(each -> rooms.put(each.cluster().name(), roundedDown(each.cluster().free())));
    Map<List<String>, Double> factors = new HashMap<>();
    rulings
        .fleetWide(Verdict.Overcommit.class)
        .forEach(
            each ->
                factors.merge(
                    List.of(each.cluster().name(), each.resource()), each.factor(), Math::max));
    factors.forEach(
        (key, factor) -> {
          Quantity allocatable =
              Objects.requireNonNull(clusters.get(key.get(0))).allocatable().quantity(key.get(1));
          BigDecimal extra =
              BigDecimal.valueOf(allocatable.unitsRoundedDown(key.get(1)))
                  .multiply(BigDecimal.valueOf(factor).subtract(BigDecimal.ONE));
          add(
              rooms.getOrDefault(key.get(0), new TreeMap<>()),
              Map.of(key.get(1), extra.toBigInteger()),
              1);
        });
    Map<String, Resources> headroom = new TreeMap<>();
    rulings
        .fleetWide(Verdict.Headroom.class)
        .forEach(each -> headroom.merge(each.cluster().name(), each.amounts(), Resources::plus));
    headroom.forEach(
        (name, amounts) -> add(rooms.getOrDefault(name, new TreeMap<>()), roundedDown(amounts), 1));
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
          byCluster.put(
              name,
              new ArrayList<>(
                  List.of(
                      new Account(
                          name + "'s capacity",
                          each -> !each.waived,
                          name::equals,
                          new LinkedHashMap<>(room),
                          true,
                          true,
                          retained.getOrDefault(name, Set.of())))));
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
        reserve
            .amounts()
            .asMap()
            .forEach(
                (name, amount) -> {
                  BigInteger unused =
                      BigInteger.valueOf(amount.units(name))
                          .subtract(taken.getOrDefault(name, BigInteger.ZERO))
                          .subtract(BigInteger.valueOf(unlisted.units(reserve, name)))
                          .max(BigInteger.ZERO);
                  left.put(
                      name,
                      left.getOrDefault(name, room.getOrDefault(name, BigInteger.ZERO))
                          .subtract(unused)
                          .max(BigInteger.ZERO));
                });
      }
      Predicate<ProposalWithVerdicts> outsider =
          each ->
              !each.waived
                  && kept.stream()
                      .noneMatch(
                          reserve ->
                              reserve.owners() != null && reserve.owners().contains(each.workload));
      Objects.requireNonNull(byCluster.get(cluster))
          .add(
              new Account(
                  cluster + "'s unreserved room",
                  outsider,
                  cluster::equals,
                  left,
                  false,
                  true,
                  Set.of()));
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
          Map<String, BigInteger> unit = new TreeMap<>();
          if (capsLimits) {
            key.quotaLimits()
                .asMap()
                .forEach((name, amount) -> unit.put(name, BigInteger.valueOf(amount.units(name))));
          }
          for (Component part : key.needs().unitParts()) {
            part.requirements()
                .footprint()
                .asMap()
                .forEach(
                    (name, request) ->
                        add(
                            unit,
                            Map.of(name, BigInteger.valueOf(Math.max(0, request.units(name)))),
                            part.replicas()));
          }
          return unit;
        });
  }

  private static void charge(Account account, Map<String, BigInteger> unit, long units, int sign) {
    unit.forEach(
        (name, amount) -> {
          if ((units > 0 || (units < 0 && !account.retained.contains(name)))
              && counts(account, name)) {
            account.left.merge(
                name, amount.multiply(BigInteger.valueOf(-units * sign)), BigInteger::add);
          }
        });
  }

  private static void add(
      Map<String, BigInteger> sum, Map<String, BigInteger> amounts, long times) {
    amounts.forEach(
        (name, amount) ->
            sum.merge(name, amount.multiply(BigInteger.valueOf(times)), BigInteger::add));
  }

  private static Map<String, BigInteger> roundedDown(Resources resources) {
    Map<String, BigInteger> amounts = new TreeMap<>();
    resources
        .asMap()
        .forEach(
            (name, quantity) ->
                amounts.put(name, BigInteger.valueOf(quantity.unitsRoundedDown(name))));
    return amounts;
  }
}
