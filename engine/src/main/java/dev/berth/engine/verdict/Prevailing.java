package dev.berth.engine.verdict;

import dev.berth.engine.model.Cluster;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which verdict counts where several answer one question. Firing order plays no part. */
public final class Prevailing {
  private static final Comparator<Verdict> BY_RULE =
      Comparator.comparing(each -> each.reason().rule());
  private static final Comparator<Verdict.Gang> GANG_ORDER =
      Comparator.comparing((Verdict.Gang each) -> each.reason().builtIn())
          .thenComparing(BY_RULE)
          .thenComparing(Verdict.Gang::name)
          .thenComparingInt(each -> -each.size());
  private static final Comparator<Verdict.Divide> DIVISION_ORDER =
      Comparator.comparing((Verdict.Divide each) -> each.reason().builtIn())
          .thenComparing(BY_RULE)
          .thenComparing(Verdict.Divide::strategy);
  private static final Comparator<Verdict.Priority> PRIORITY_ORDER =
      Comparator.comparing((Verdict.Priority each) -> each.reason().builtIn())
          .thenComparingLong(each -> -(long) each.value());
  private static final Comparator<Verdict.Replan> REPLAN_ORDER =
      Comparator.comparing(Verdict.Replan::mode).reversed().thenComparing(BY_RULE);

  private Prevailing() {}

  /** A user's rule overrides a built-in one; otherwise the first by rule name counts. */
  public static Verdict.@Nullable Divide division(List<Verdict> verdicts) {
    return best(verdicts, Verdict.Divide.class, DIVISION_ORDER);
  }

  /** A user's rule overrides a built-in one; otherwise the highest counts. */
  public static int priority(List<Verdict> verdicts) {
    Verdict.Priority best = best(verdicts, Verdict.Priority.class, PRIORITY_ORDER);
    return best == null ? 0 : best.value();
  }

  /** A workload is in one gang. A user's rule overrides a built-in one. */
  public static Verdict.@Nullable Gang gang(List<Verdict> verdicts) {
    return best(verdicts, Verdict.Gang.class, GANG_ORDER);
  }

  /** The order of admission; null if a plan simply places the most. Age overrides use. */
  public static Verdict.@Nullable Admission admission(Rulings rulings) {
    return rulings.fleetWide(Verdict.Admission.class).stream()
        .min(Comparator.comparing(Verdict.Admission::resource).thenComparing(BY_RULE))
        .orElse(null);
  }

  /** The strongest ground for planning a running workload again. */
  public static Verdict.@Nullable Replan replan(List<Verdict> verdicts) {
    return best(verdicts, Verdict.Replan.class, REPLAN_ORDER);
  }

  /** Why a running workload needs a new layout; null if it does not, or may only gain clusters. */
  public static @Nullable Reason trigger(List<Verdict> verdicts) {
    Verdict.Replan replan = replan(verdicts);
    return replan == null || replan.mode() == Verdict.Mode.EXTEND ? null : replan.reason();
  }

  /** Why a workload keeps its copy on one of some clusters, or null if it need not. */
  public static @Nullable Reason keep(List<Verdict> verdicts, Predicate<Cluster> among) {
    return verdicts.stream()
        .filter(each -> each instanceof Verdict.Keep keep && among.test(keep.cluster()))
        .map(Verdict::reason)
        .min(Comparator.comparing(Reason::rule))
        .orElse(null);
  }

  /** The first verdict of a kind by rule name, or null if there is none. */
  public static <T extends Verdict> @Nullable T first(List<Verdict> verdicts, Class<T> kind) {
    return best(verdicts, kind, BY_RULE);
  }

  private static <T> @Nullable T best(
      List<Verdict> verdicts, Class<T> kind, Comparator<? super T> order) {
    T best = null;
    for (int i = 0; i < verdicts.size(); i++) {
      Verdict verdict = verdicts.get(i);
      if (kind.isInstance(verdict)
          && (best == null || order.compare(kind.cast(verdict), best) < 0)) {
        best = kind.cast(verdict);
      }
    }
    return best;
  }
}
