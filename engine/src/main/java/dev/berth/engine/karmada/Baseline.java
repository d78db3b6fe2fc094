package dev.berth.engine.karmada;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Karmada at its best and with its faults: one binding at a time, each seeing what the earlier ones
 * took, and refused only by its quota webhook.
 */
public final class Baseline {
  private final Ledger ledger;
  private final Map<String, List<Quota>> quotas;
  private final Map<String, Resources> usedByNamespace = new HashMap<>();
  private final Map<Item, String> failures = new HashMap<>();

  private Baseline(Problem problem) {
    ledger = new Ledger(problem);
    quotas = problem.fleet().quotas().stream().collect(Collectors.groupingBy(Quota::namespace));
    for (Item item : problem.items()) {
      if (quotas.containsKey(item.workload().namespace())) {
        usedByNamespace.merge(
            item.workload().namespace(),
            requested(item).times(item.current().total()),
            Resources::plus);
      }
    }
  }

  public static Baseline run(Problem problem) {
    Baseline baseline = new Baseline(problem);
    KarmadaScheduler scheduler = new KarmadaScheduler(baseline.ledger, true);
    problem.movable().forEach(item -> baseline.schedule(item, scheduler));
    // Karmada also runs every settled duplicate again, which drops clusters that stopped matching.
    problem.items().stream()
        .filter(item -> item.role() == Item.Role.FIXED && alwaysRuns(item, problem))
        .forEach(item -> baseline.schedule(item, scheduler));
    return baseline;
  }

  private static boolean alwaysRuns(Item item, Problem problem) {
    return item.workload().hasPlacement()
        && (item.profile().strategy() == Strategy.DUPLICATED || !item.workload().needs().runsPods())
        && Prevailing.first(problem.rulings().binding(item.workload()), Verdict.Hold.class) == null;
  }

  public Ledger ledger() {
    return ledger;
  }

  /** Why Karmada did not schedule the item, or null if it did or did not try. */
  public @Nullable String failure(Item item) {
    return failures.get(item);
  }

  private void schedule(Item item, KarmadaScheduler scheduler) {
    Layout before = ledger.lift(item);
    Answer answer = scheduler.schedule(item);
    Layout after =
        answer.noClusterFits()
            ? Layout.NOWHERE
            : Objects.requireNonNullElse(answer.layout(), before);
    String refusal = charge(item, after.total() - before.total());
    if (refusal != null || answer.layout() == null) {
      failures.put(item, Objects.requireNonNullElse(refusal, answer.failure()));
    }
    after = refusal == null ? after : before;
    ledger.land(item, Objects.requireNonNullElse(ledger.seat(item, after), after));
  }

  /** Charges more or fewer units to the namespace's quotas, or says which of them refuses more. */
  private @Nullable String charge(Item item, long units) {
    String namespace = item.workload().namespace();
    Resources used = usedByNamespace.get(namespace);
    if (used == null || units == 0) {
      return null;
    }
    Resources requested = requested(item);
    Resources projected = used.plus(requested.times(units));
    for (Quota quota : quotas.getOrDefault(namespace, List.of())) {
      if (units > 0 && quota.overall().names().stream().anyMatch(requested::has)) {
        for (String name : quota.overall().names()) {
          if (projected.quantity(name).compareTo(quota.overall().quantity(name)) > 0) {
            return "the quota "
                + quota
                + " allows "
                + quota.overall().quantity(name)
                + " "
                + name
                + ", and this would make "
                + projected.quantity(name);
          }
        }
      }
    }
    usedByNamespace.put(namespace, projected);
    return null;
  }

  /** Karmada's quota counts requests under their literal names, and never pods. */
  private static Resources requested(Item item) {
    Resources sum = Resources.NONE;
    for (Component part :
        Objects.requireNonNullElse(item.workload().statedNeeds(), item.workload().needs())
            .unitParts()) {
      sum = sum.plus(part.requirements().requests().times(part.replicas()));
    }
    return sum;
  }
}
