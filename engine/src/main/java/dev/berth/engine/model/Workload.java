package dev.berth.engine.model;

import com.google.auto.value.AutoValue;
import com.google.auto.value.extension.memoized.Memoized;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One binding, with the labels and annotations of its template under its own. This class has what
 * follows from its {@linkplain WorkloadFields fields}.
 */
@AutoValue
public abstract class Workload extends WorkloadFields implements Subject {
  Workload() {}

  /** Its size where no override applies. */
  public final LocalSize size() {
    return new LocalSize(needs(), limits(), LocalSize.ASSIGNED);
  }

  public final LocalSize sizeOn(Cluster cluster) {
    Overrides overrides = overrides();
    LocalSize local = overrides == null ? null : overrides.on(cluster);
    return local == null ? size() : local;
  }

  /** The size of what runs now. Pods that an override sizes do not change with their template. */
  public final LocalSize runningSizeOn(Cluster cluster) {
    LocalSize local = sizeOn(cluster);
    Needs running = runningNeeds();
    if (running != null && idleOn().contains(cluster.name())) {
      return new LocalSize(running.idle(), Resources.NONE, local.replicas());
    }
    return running == null || !local.needs().equals(needs())
        ? local
        : new LocalSize(running, Resources.NONE, local.replicas());
  }

  /** The clusters that report its copy as suspended, so that it has no pod there. */
  @Memoized
  public List<String> idleOn() {
    return reports().stream().filter(Report::suspended).map(Report::cluster).toList();
  }

  /**
   * Whether a lower count frees room on the cluster: it reaches the copy, which has pods to end.
   */
  public final boolean shrinksOn(Cluster cluster) {
    return !suspendsDispatchTo(cluster)
        && !retainsReplicas()
        && (runningNeeds() != null || !idleOn().contains(cluster.name()));
  }

  /** Whether its pods are to run on other nodes than they do. */
  public final boolean changesNodes() {
    Needs running = runningNeeds();
    return running != null && needs().claimsOtherNodesThan(running);
  }

  /** Whether either kind of failover has {@code purgeMode: Directly}. */
  public final boolean purgesDirectly() {
    FailoverPolicy.Handling application = failover().application();
    return failover().cluster().purgeMode() == PurgeMode.DIRECTLY
        || (application != null && application.purgeMode() == PurgeMode.DIRECTLY);
  }

  public final boolean suspendsDispatch() {
    return dispatchSuspended() || !dispatchSuspendedOn().isEmpty();
  }

  public final boolean suspendsDispatchTo(Cluster cluster) {
    return dispatchSuspended() || dispatchSuspendedOn().contains(cluster.name());
  }

  /**
   * Whether it has a volume claim or is one. A StatefulSet is assumed to until its manifest says.
   */
  public final boolean holdsData() {
    return !template().volumeClaims().isEmpty()
        || kind().equals("PersistentVolumeClaim")
        || kind().equals("PersistentVolume")
        || (kind().equals("StatefulSet") && !template().known());
  }

  /** Whether each member owns the count of its copy, so that Karmada never resizes one. */
  public final boolean retainsReplicas() {
    return "true".equals(labels().get("resourcetemplate.karmada.io/retain-replicas"));
  }

  /** The clusters on which its copy has completed, or failed for good. */
  @Memoized
  public List<String> finishedOn() {
    return reports().isEmpty() || !Completion.isPossibleFor(kind())
        ? List.of()
        : reports().stream().filter(Completion::isShownBy).map(Report::cluster).toList();
  }

  /** Whether every copy has finished, and none that was evicted first is yet to be replaced. */
  public final boolean finished() {
    if (finishedOn().isEmpty() || !running()) {
      return !finishedOn().isEmpty() && finishedOn().size() == reports().size();
    }
    return activeClusters().isEmpty()
        && (finishedOn().containsAll(evictedFrom())
            || (divided() && placedReplicas() >= replicas()));
  }

  /** Its clusters, less those on which it has finished and so takes no room. */
  public final List<Share> activeClusters() {
    return finishedOn().isEmpty()
        ? clusters()
        : clusters().stream().filter(share -> !finishedOn().contains(share.cluster())).toList();
  }

  /** How many of its replicas on the cluster are not reported to be unready. */
  public final int readyOn(Cluster cluster) {
    int replicas = replicasOn(cluster);
    return Report.of(this, cluster.name()).map(report -> report.ready(replicas)).orElse(replicas);
  }

  /** How many of its replicas on the cluster wait for a node, outside of any rollout. */
  public final int unscheduledOn(Cluster cluster) {
    return UnscheduledReplicas.of(this, cluster);
  }

  /** How many unready replicas the cluster still reports that its binding has just lost. */
  public final int descheduledFrom(Cluster cluster) {
    return UnscheduledReplicas.cut(this, cluster);
  }

  /** The tolerations that it runs under, which decide whether a taint evicts it. */
  public final List<Toleration> appliedTolerations() {
    List<Toleration> earlier = earlierTolerations();
    return earlier == null ? placement().tolerations() : earlier;
  }

  /** The entries of an annotation that is a list with commas; none if it is absent. */
  public final List<String> listed(String annotation) {
    return Arrays.stream(annotations().getOrDefault(annotation, "").split(",", -1))
        .map(String::strip)
        .filter(entry -> !entry.isEmpty())
        .toList();
  }

  public final String namespace() {
    return id().namespace();
  }

  public final String kind() {
    return type().kind();
  }

  public final int replicas() {
    return needs().replicas();
  }

  /** What one replica, or one whole set of components, takes of a cluster. */
  @Memoized
  public Resources requests() {
    return needs().unitFootprint();
  }

  public final boolean running() {
    return !clusters().isEmpty();
  }

  public final boolean runsOn(Cluster cluster) {
    for (Share share : clusters()) {
      if (share.cluster().equals(cluster.name())) {
        return true;
      }
    }
    return false;
  }

  public final int replicasOn(Cluster cluster) {
    for (Share share : clusters()) {
      if (share.cluster().equals(cluster.name())) {
        return share.replicas();
      }
    }
    return 0;
  }

  /** The replicas on all of its clusters together. */
  public final long placedReplicas() {
    long sum = 0;
    for (Share share : clusters()) {
      sum += share.replicas();
    }
    return sum;
  }

  /** Whether each of its clusters has exactly {@code count} replicas. */
  public final boolean eachClusterHas(int count) {
    return clusters().stream().allMatch(share -> share.replicas() == count);
  }

  /** Whether its replicas are split, rather than copied to each cluster. */
  public final boolean divided() {
    return placement().strategy() != Strategy.DUPLICATED && replicas() > 0 && !needs().wholeSet();
  }

  /** Whether it runs and wants more replicas than it has, with nothing else changed. */
  public final boolean scalesUp() {
    if (!running()
        || placementChanged()
        || rescheduleRequested()
        || !evictedFrom().isEmpty()
        || changesNodes()) {
      return false;
    }
    return divided()
        ? placedReplicas() < replicas()
        : !needs().wholeSet()
            && clusters().stream().anyMatch(share -> share.replicas() < replicas());
  }

  /**
   * Whether its owner has changed the number of its divided replicas. An eviction is no such
   * change.
   */
  public final boolean resized() {
    return evictedFrom().isEmpty() && placedReplicas() != replicas();
  }

  /** Whether it has an annotation or label of this name, for {@link #number}. */
  public final boolean hasProperty(String key) {
    return annotations().containsKey(key) || labels().containsKey(key);
  }

  /**
   * The annotation, or else the label, of that name as a number.
   *
   * @throws IllegalArgumentException if it is absent or no number
   */
  public final double number(String key) {
    return propertyReader().number(key);
  }

  /** The same for a version. */
  public final Version version(String key) {
    return propertyReader().version(key);
  }

  @Memoized
  PropertyReader propertyReader() {
    return new PropertyReader("workload " + id(), annotations(), labels());
  }

  public final String labelOrUnset(String key) {
    return labels().getOrDefault(key, "unset");
  }

  @Memoized
  @Override
  public int hashCode() {
    return id().hashCode();
  }

  @Override
  public final String toString() {
    return id().toString();
  }

  public abstract Builder toBuilder();

  /** Starts from a new, unplaced binding that needs nothing and goes everywhere. */
  public static Builder builder(WorkloadId id, ResourceType type) {
    return new AutoValue_Workload.Builder()
        .id(id)
        .type(type)
        .name(id.name())
        .uid("")
        .labels(Collections.emptyMap())
        .annotations(Collections.emptyMap())
        .needs(Needs.NOTHING)
        .limits(Resources.NONE)
        .placement(Placement.builder().build())
        .hasPlacement(true)
        .placementChanged(true)
        .clusters(List.of())
        .currentTerm("")
        .rescheduleRequested(false)
        .evictedFrom(List.of())
        .priority(0)
        .preemptionPolicy("PreemptLowerPriority")
        .suspended(false)
        .offLimits("")
        .dispatchSuspended(false)
        .dispatchSuspendedOn(List.of())
        .affinityGroup("")
        .antiAffinityGroup("")
        .defines(List.of())
        .template(TemplateFacts.UNKNOWN)
        .failover(FailoverPolicy.NONE)
        .reports(List.of())
        .references(List.of())
        .requiredBy(List.of());
  }

  /** Takes its lists and maps as they are: do not change them afterwards. */
  @AutoValue.Builder
  public abstract static class Builder {
    public abstract Builder id(WorkloadId value);

    public abstract Builder type(ResourceType value);

    public abstract Builder name(String value);

    public abstract Builder uid(String value);

    public abstract Builder labels(Map<String, String> value);

    public abstract Builder annotations(Map<String, String> value);

    public abstract Builder created(@Nullable Instant value);

    public abstract Builder needs(Needs value);

    public abstract Builder statedNeeds(@Nullable Needs value);

    public abstract Builder storedNeeds(@Nullable Needs value);

    public abstract Builder references(List<Reference> value);

    public abstract Builder limits(Resources value);

    public abstract Builder overrides(@Nullable Overrides value);

    public abstract Builder runningNeeds(@Nullable Needs value);

    public abstract Builder placement(Placement value);

    public abstract Builder hasPlacement(boolean value);

    public abstract Builder placementChanged(boolean value);

    public abstract Builder clusters(List<Share> value);

    public abstract Builder currentTerm(String value);

    public abstract Builder rescheduleRequested(boolean value);

    public abstract Builder evictedFrom(List<String> value);

    public abstract Builder priority(int value);

    public abstract Builder preemptionPolicy(String value);

    public abstract Builder suspended(boolean value);

    public abstract Builder offLimits(String value);

    public abstract Builder dispatchSuspended(boolean value);

    public abstract Builder dispatchSuspendedOn(List<String> value);

    public abstract Builder affinityGroup(String value);

    public abstract Builder antiAffinityGroup(String value);

    public abstract Builder requiredBy(List<WorkloadId> value);

    public abstract Builder defines(List<ResourceType> value);

    public abstract Builder failover(FailoverPolicy value);

    public abstract Builder lastMoved(@Nullable Instant value);

    public abstract Builder template(TemplateFacts value);

    public abstract Builder reports(List<Report> value);

    public abstract Builder earlierTolerations(@Nullable List<Toleration> value);

    public abstract Workload build();
  }
}
