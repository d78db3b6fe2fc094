package dev.berth.adapters.binding;

import dev.berth.adapters.input.AppliedPlacements;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.Times;
import dev.berth.adapters.input.Trees;
import dev.berth.engine.model.Share;
import dev.berth.engine.needs.Field;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The fields of a binding that a scheduler looks at, and that a workload does not carry. */
public final class BindingFields {
  public static final String APPLIED = AppliedPlacements.ANNOTATION;

  /** The scheduler of a binding that names none. */
  public static final String DEFAULT_SCHEDULER = "default-scheduler";

  /** Unlike its neighbour, it says "observing". */
  public static final String TERM = "schedulerObservingAffinityName";

  private static final List<String> CLAIMS =
      List.of(
          "propagationpolicy.karmada.io/permanent-id",
          "clusterpropagationpolicy.karmada.io/permanent-id",
          "binding.karmada.io/managed-by");

  private BindingFields() {}

  public static String scheduler(KubeObject binding) {
    String name = binding.at("spec.schedulerName").text();
    return name.isEmpty() ? DEFAULT_SCHEDULER : name;
  }

  /** Whether a policy, or some other manager, still answers for it. */
  public static boolean claimed(KubeObject binding) {
    return CLAIMS.stream()
        .anyMatch(key -> !binding.at("metadata.labels").key(key).text().isEmpty());
  }

  public static long generation(KubeObject binding) {
    return binding.at("metadata.generation").whole(0, Long.MAX_VALUE, 0);
  }

  /** Whether a scheduler has dealt with the spec as it is. */
  public static boolean observed(KubeObject binding) {
    return binding.at("status.schedulerObservedGeneration").whole(0, Long.MAX_VALUE, 0)
        == generation(binding);
  }

  /** The Scheduled condition, which may be absent. */
  public static Field condition(KubeObject binding) {
    return binding.at("status.conditions").items().stream()
        .filter(each -> each.key("type").text().equals("Scheduled"))
        .findFirst()
        .orElse(Field.root(null, fault -> {}));
  }

  public static List<Share> clusters(KubeObject binding) {
    return binding
        .at("spec.clusters")
        .items(each -> new Share(each.key("name").text(), each.key("replicas").count(0)));
  }

  /** The JSON that Berth wrote in an annotation; absent if it is damaged or of another version. */
  public static Field note(KubeObject binding, String key, int version) {
    Field note = Field.root(Trees.fromJson(binding.annotation(key)).orElse(null), fault -> {});
    return note.key("version").count(0) == version ? note : note.holding(null);
  }

  /** The epoch where there is none. */
  public static Instant time(KubeObject object, String path) {
    return Times.orEpoch(object.at(path));
  }

  /**
   * Whether what holds for one version holds for the other: only others' status differs, and no
   * work has ended.
   */
  public static boolean sameRequest(KubeObject one, KubeObject other) {
    return Stream.of(
                "metadata.uid",
                "metadata.labels",
                "metadata.annotations",
                "metadata.deletionTimestamp",
                "status.lastScheduledTime",
                "status." + TERM)
            .allMatch(path -> Objects.equals(one.at(path).value(), other.at(path).value()))
        && generation(one) == generation(other)
        && one.finishedOn().equals(other.finishedOn());
  }
}
