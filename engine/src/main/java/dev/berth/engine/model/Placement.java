package dev.berth.engine.model;

import com.google.auto.value.AutoValue;
import com.google.auto.value.extension.memoized.Memoized;
import java.util.List;

/** A binding's {@code spec.placement}. Equal placements are one fact. */
@AutoValue
public abstract class Placement implements Subject {
  /** An entry of {@code clusterAffinities}. Positions count from 0. */
  public record Term(int position, String name, ClusterAffinity affinity, List<Overflow> overflow) {
    public Term {
      overflow = List.copyOf(overflow);
    }
  }

  /** An entry of a term's {@code overflowAffinities}. Tiers count from 1. */
  public record Overflow(int tier, String name, ClusterAffinity affinity) {}

  /** An entry of {@code spreadConstraints}, with 0 for an absent bound. */
  public record SpreadConstraint(Topology topology, int minGroups, int maxGroups) {}

  /** An entry of {@code staticWeightList}. */
  public record StaticWeight(ClusterAffinity target, long weight) {}

  Placement() {}

  public abstract ClusterAffinity affinity();

  public abstract List<Term> terms();

  public abstract List<Toleration> tolerations();

  public abstract List<SpreadConstraint> spreadConstraints();

  public abstract Strategy strategy();

  public abstract List<StaticWeight> staticWeights();

  /** Whether {@code weightPreference} is present with no list and no dynamic weight. */
  public abstract boolean emptyWeightPreference();

  /** Whether free room decides the division. */
  public final boolean followsRoom() {
    return strategy() == Strategy.DYNAMIC || strategy() == Strategy.AGGREGATED;
  }

  /** The most clusters that its spread constraints allow; the largest int if they set no limit. */
  public final int maxClusters() {
    return spreadConstraints().stream()
        .filter(each -> each.topology().equals(Topology.CLUSTER) && each.maxGroups() > 0)
        .mapToInt(SpreadConstraint::maxGroups)
        .min()
        .orElse(Integer.MAX_VALUE);
  }

  @Memoized
  @Override
  public abstract int hashCode();

  public abstract Builder toBuilder();

  /** Starts from an empty placement, which duplicates to every cluster. */
  public static Builder builder() {
    return new AutoValue_Placement.Builder()
        .affinity(ClusterAffinity.ANY)
        .terms(List.of())
        .tolerations(List.of())
        .spreadConstraints(List.of())
        .strategy(Strategy.DUPLICATED)
        .staticWeights(List.of())
        .emptyWeightPreference(false);
  }

  /** Takes its lists as they are: do not change them afterwards. */
  @AutoValue.Builder
  public abstract static class Builder {
    public abstract Builder affinity(ClusterAffinity value);

    public abstract Builder terms(List<Term> value);

    public abstract Builder tolerations(List<Toleration> value);

    public abstract Builder spreadConstraints(List<SpreadConstraint> value);

    public abstract Builder strategy(Strategy value);

    public abstract Builder staticWeights(List<StaticWeight> value);

    public abstract Builder emptyWeightPreference(boolean value);

    public abstract Placement build();
  }
}
