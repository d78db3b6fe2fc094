package dev.berth.engine.constraint;

import ai.timefold.solver.core.api.score.stream.ConstraintFactory;
import ai.timefold.solver.core.api.score.stream.uni.UniConstraintStream;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of the {@link Catalogue}. It keeps no state. */
abstract class PlanConstraint {
  final String name;
  final List<Class<? extends Verdict>> kinds;

  /** {@code kinds} are the verdicts on a workload that it reads. */
  PlanConstraint(String name, List<Class<? extends Verdict>> kinds) {
    this.name = name;
    this.kinds = kinds;
  }

  final boolean reads(Verdict verdict) {
    return kinds.contains(verdict.getClass());
  }

  /** Its Timefold stream. */
  abstract UniConstraintStream<Breach> breaches(ConstraintFactory factory);

  /** Adds what keeps a lifted item from having that many units on the cluster. */
  void explainCluster(Ledger ledger, Item item, int cluster, int units, List<Obstacle> found) {}

  /** Adds why it refuses a lifted item's layout, beyond what {@link #explainCluster} says. */
  abstract void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found);

  /** What a verdict that it reads means for the item, as a sentence; null if that needs none. */
  @Nullable String effect(Verdict verdict, Item item) {
    return null;
  }

  /** An obstacle that more room would not remove. The cluster is empty if it is about none. */
  static Obstacle firm(String cluster, Reason reason, String text) {
    return new Obstacle(cluster, reason.rule(), text, false);
  }

  /** The same, in the rule's own words followed by the numbers. */
  static Obstacle cited(String cluster, Reason reason, String numbers) {
    return firm(cluster, reason, reason.text() + ": " + numbers);
  }

  /** Blames the first rule that gave the item a verdict of the kind. */
  static void blame(
      Ledger ledger, Item item, Class<? extends Verdict> kind, String text, List<Obstacle> found) {
    Verdict verdict = Prevailing.first(ledger.problem().rulings().binding(item.workload()), kind);
    if (verdict != null) {
      found.add(firm("", verdict.reason(), text));
    }
  }

  static String nameOf(Ledger ledger, int cluster) {
    return ledger.problem().clusterIndex().cluster(cluster).name();
  }
}
