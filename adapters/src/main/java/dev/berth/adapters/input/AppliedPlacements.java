package dev.berth.adapters.input;

import dev.berth.engine.model.Toleration;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.Scheduling;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Compares a placement with the one last applied, as karmada-scheduler does. */
public final class AppliedPlacements {
  public static final String ANNOTATION = "policy.karmada.io/applied-placement";
  private static final List<String> ALWAYS_COMPARED =
      List.of("clusterAffinity", "clusterTolerations", "spreadConstraints", "replicaScheduling");

  private final Map<String, Optional<Map<String, Object>>> parsed = new ConcurrentHashMap<>();

  boolean changed(Map<String, Object> placement, String annotation, String currentTerm) {
    if (annotation.isEmpty()) {
      return true;
    }
    Map<String, Object> applied =
        parsed.computeIfAbsent(annotation, AppliedPlacements::parse).orElse(placement);
    if (placement.equals(applied)) {
      return false;
    }
    if (ALWAYS_COMPARED.stream()
        .anyMatch(key -> !Objects.equals(placement.get(key), applied.get(key)))) {
      return true;
    }
    Optional<Object> term = term(placement, currentTerm);
    return currentTerm.isEmpty() || term.isEmpty() || !term.equals(term(applied, currentTerm));
  }

  /** The tolerations last applied, where they differ from the placement's. */
  @Nullable List<Toleration> otherTolerations(Map<String, Object> placement, String annotation) {
    Map<String, Object> applied =
        parsed.computeIfAbsent(annotation, AppliedPlacements::parse).orElse(placement);
    return Objects.equals(placement.get("clusterTolerations"), applied.get("clusterTolerations"))
        ? null
        : Scheduling.tolerations(Trees.ignoringFaults(applied).key("clusterTolerations"));
  }

  /** The annotation for a placement as it was written. */
  public static String annotationFor(Field placement) {
    return Trees.toJson(Shapes.PLACEMENT.read(placement, Shape.Unknown.IGNORED));
  }

  private static Optional<Map<String, Object>> parse(String annotation) {
    return Trees.fromJson(annotation)
        .filter(Map.class::isInstance)
        .map(tree -> Shapes.PLACEMENT.read(Trees.ignoringFaults(tree), Shape.Unknown.IGNORED));
  }

  private static Optional<Object> term(Map<String, Object> placement, String name) {
    return Trees.ignoringFaults(placement).key("clusterAffinities").items().stream()
        .filter(term -> term.key("affinityName").text().equals(name))
        .findFirst()
        .map(Field::value);
  }
}
