package dev.berth.engine.rules;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Reference;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Sorted;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hands the verdicts on dependencies to the workloads that they follow. The rules see a dependency
 * once for each such workload: as that workload, with the dependency's type and name, and with its
 * labels and annotations on top. So a rule on what a Secret lacks, such as a GPU or its workload's
 * label, says of the Secret only what it says of the workload.
 */
final class DependencyVerdicts {
  private final Rulings rulings;
  private final Map<WorkloadId, Workload> parents = new HashMap<>();
  private final List<Workload> views = new ArrayList<>();

  DependencyVerdicts(Fleet fleet, Rulings rulings) {
    this.rulings = rulings;
    List<Workload> dependencies =
        fleet.workloads().stream().filter(each -> !each.requiredBy().isEmpty()).toList();
    if (dependencies.isEmpty()
        && fleet.workloads().stream().allMatch(each -> each.references().isEmpty())) {
      return;
    }
    fleet.workloads().stream()
        .filter(
            each ->
                Prevailing.first(rulings.binding(each), Verdict.BoundByDependencies.class) != null)
        .forEach(each -> parents.put(each.id(), each));
    for (Workload dependency : dependencies) {
      dependency.requiredBy().stream()
          .map(parents::get)
          .filter(Objects::nonNull)
          .forEach(parent -> views.add(view(dependency, parent)));
    }
    addUnbound(fleet);
  }

  /** Adds the dependencies that no binding ties to their workload yet. */
  private void addUnbound(Fleet fleet) {
    record Tie(WorkloadId parent, ResourceType type, String name) {}
    Set<Tie> bound = new HashSet<>();
    views.forEach(view -> bound.add(new Tie(view.id(), view.type(), view.name())));
    for (Workload parent : fleet.workloads()) {
      for (Reference each : parent.references()) {
        if (parents.containsKey(parent.id())
            && bound.add(new Tie(parent.id(), each.type(), each.name()))) {
          Workload dependency =
              Workload.builder(parent.id(), each.type())
                  .name(each.name())
                  .labels(each.labels())
                  .annotations(each.annotations())
                  .build();
          views.add(view(dependency, parent));
        }
      }
    }
  }

  /** The facts for the rules to judge. */
  List<Workload> views() {
    return views;
  }

  /** The fleet's rulings, with what the rules said of the {@link #views}. */
  Rulings inherit(Rulings judged) {
    Rulings.Builder session = rulings.toBuilder();
    Rulings given = rulings.enforcingAll();
    Rulings found = judged.enforcingAll();
    for (Workload view : views) {
      Workload parent = Objects.requireNonNull(parents.get(view.id()));
      Set<Verdict> known = new HashSet<>(given.binding(parent));

      Stream.concat(found.on(view).stream(), found.on(view.type()).stream())
          .filter(known::add)
          .map(verdict -> restated(verdict, view))
          .filter(Objects::nonNull)
          .forEach(verdict -> session.add(parent, verdict));
    }
    return session.build();
  }

  private static Workload view(Workload dependency, Workload parent) {
    return parent.toBuilder()
        .type(dependency.type())
        .name(dependency.name())
        .template(dependency.template())
        .labels(Sorted.overlay(parent.labels(), dependency.labels()))
        .annotations(Sorted.overlay(parent.annotations(), dependency.annotations()))
        .requiredBy(List.of(parent.id()))
        .build();
  }

  /** Null for a verdict that does not say where the dependency may be. */
  private static @Nullable Verdict restated(Verdict verdict, Workload dependency) {
    Reason own = verdict.reason();
    Reason reason = own.reworded("its %s %s: %s", dependency.kind(), dependency.name(), own.text());
    if (verdict instanceof Verdict.Bar bar) {
      return new Verdict.Bar(bar.closure(), bar.cluster(), reason);
    }
    if (verdict instanceof Verdict.Confine confine) {
      return new Verdict.Confine(confine.clusters(), reason);
    }
    return verdict instanceof Verdict.Stay ? new Verdict.Stay(reason) : null;
  }
}
