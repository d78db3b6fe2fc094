package dev.berth.engine.plan;

import com.google.auto.value.AutoValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A verified result for a whole fleet, or the unverified answer of the Karmada baseline. */
@AutoValue
public abstract class Plan {
  Plan() {}

  /** One for each of the fleet's workloads, in the same order. */
  public abstract List<Decision> decisions();

  /** One for each of the fleet's clusters, in the same order. */
  public abstract List<ClusterUse> clusters();

  /** Highest priority first. */
  public abstract List<Tier> tiers();

  /** Null unless a rule sets a price, or the goal is cost. */
  public abstract @Nullable Cost cost();

  public abstract List<String> warnings();

  public abstract String solver();

  public abstract long seed();

  public abstract Ending ending();

  /** False only for the baseline, whose answers may break constraints and must not be applied. */
  public abstract boolean verified();

  public final int count(Status status) {
    return (int) decisions().stream().filter(decision -> decision.status() == status).count();
  }

  /** How many more bindings it places than one-at-a-time scheduling validly would. */
  public final int gain() {
    return tiers().stream().mapToInt(tier -> tier.placed() - tier.oneAtATime()).sum();
  }

  /** Whether it is proved that no valid plan places more, priority by priority. */
  public final boolean optimal() {
    return verified() && tiers().stream().allMatch(tier -> tier.placed() >= tier.bound());
  }

  /** At most this many more bindings could be placed. */
  public final int gap() {
    return tiers().stream().mapToInt(tier -> Math.max(0, tier.bound() - tier.placed())).sum();
  }

  public abstract Builder toBuilder();

  public static Builder builder() {
    return new AutoValue_Plan.Builder();
  }

  /** Takes its lists as they are: do not change them afterwards. */
  @AutoValue.Builder
  public abstract static class Builder {
    public abstract Builder decisions(List<Decision> value);

    public abstract Builder clusters(List<ClusterUse> value);

    public abstract Builder tiers(List<Tier> value);

    public abstract Builder cost(@Nullable Cost value);

    public abstract Builder warnings(List<String> value);

    public abstract Builder solver(String value);

    public abstract Builder seed(long value);

    public abstract Builder ending(Ending value);

    public abstract Builder verified(boolean value);

    public abstract Plan build();
  }
}
