package dev.berth.engine.plan;

import com.google.auto.value.AutoValue;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.util.HashSet;
import java.util.List;

/** What becomes of one binding. */
@AutoValue
public abstract class Decision {
  Decision() {}

  public abstract Workload workload();

  public abstract Status status();

  /** Its clusters after the plan: in stored order if unchanged, else in name order. */
  public abstract List<Share> clusters();

  /** Its priority, as the rules set it. */
  public abstract int priority();

  /** The name of the affinity term in use after the plan; empty if it has none. */
  public abstract String term();

  /** Why it is pending, partial, suspended or finished, with numbers; else empty. */
  public abstract String reason();

  /** The rule that {@link #reason} comes from; empty if no rule is behind it. */
  public abstract String rule();

  /** What {@link #reason} is a case of. */
  public abstract Cause causeType();

  /** The resource that a quota, a limit or capacity lacks; empty for any other cause. */
  public abstract String scarceResource();

  /** The reason without this binding's numbers, such as "not enough cpu", to group by. */
  public final String cause() {
    return causeType().words(scarceResource());
  }

  /** The eligible clusters that a partial fan-out leaves out. */
  public abstract List<String> skipped();

  /** What a binding that stays where it is would break if it were placed there today. */
  public abstract List<Obstacle> drift();

  /** What it breaks, after the plan, of the rules that are soft or only warn. */
  public abstract List<Advisory> advisories();

  /** Why the layout is not the one that Karmada would choose; empty if it is. */
  public abstract String difference();

  /** The clusters that its parents take it to, as a dependency, in name order. */
  public abstract List<String> follows();

  /** What it loses by its change, such as data that stays behind, a sentence each. */
  public abstract List<String> consequences();

  /** Those that a scheduler stops so that it can start, in name order. */
  public abstract List<WorkloadId> preempts();

  /** Whether the plan gives it other clusters or counts than it has. */
  public final boolean changed() {
    List<Share> before = workload().clusters();
    return workload().hasPlacement()
        && (before.size() != clusters().size() || !new HashSet<>(before).containsAll(clusters()));
  }

  public abstract Builder toBuilder();

  /** Starts from a decision that leaves the workload where it is. */
  public static Builder builder(Workload workload, Status status) {
    return new AutoValue_Decision.Builder()
        .workload(workload)
        .status(status)
        .clusters(workload.clusters())
        .priority(workload.priority())
        .term(workload.currentTerm())
        .reason("")
        .rule("")
        .cause(Cause.NONE)
        .skipped(List.of())
        .drift(List.of())
        .advisories(List.of())
        .difference("")
        .follows(List.of())
        .preempts(List.of())
        .consequences(List.of());
  }

  /** Takes its lists as they are: do not change them afterwards. */
  @AutoValue.Builder
  public abstract static class Builder {
    public abstract Builder workload(Workload value);

    public abstract Builder status(Status value);

    public abstract Builder clusters(List<Share> value);

    public abstract Builder priority(int value);

    public abstract Builder term(String value);

    public abstract Builder reason(String value);

    public abstract Builder rule(String value);

    abstract Builder causeType(Cause value);

    abstract Builder scarceResource(String value);

    public final Builder cause(Cause value) {
      return cause(value, "");
    }

    public final Builder cause(Cause value, String resource) {
      return causeType(value).scarceResource(resource);
    }

    public abstract Builder skipped(List<String> value);

    public abstract Builder drift(List<Obstacle> value);

    public abstract Builder advisories(List<Advisory> value);

    public abstract Builder difference(String value);

    public abstract Builder preempts(List<WorkloadId> value);

    public abstract Builder follows(List<String> value);

    public abstract Builder consequences(List<String> value);

    public abstract Decision build();
  }
}
