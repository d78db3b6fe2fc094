package dev.berth.adapters.input;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.LocalSize;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Overrides;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.TemplateFacts;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives workloads the size that their pods have on a member: with defaults, limits and overrides.
 */
final class PodSizes {
  private final LimitRanges ranges;
  private final OverridePolicies overrides;
  private final Map<Resizer, LocalSize> known = new HashMap<>();

  /**
   * Clusters come and go and change their labels, so the rules are matched when one is asked about.
   */
  private static final class ByCluster implements Overrides {
    private final Resizer resizer;
    private final List<OverridePolicies.Rule> rules;
    private final Map<List<SizePatch>, LocalSize> known = new ConcurrentHashMap<>();

    ByCluster(Resizer resizer, List<OverridePolicies.Rule> rules) {
      this.resizer = resizer;
      this.rules = rules;
    }

    @Override
    public @Nullable LocalSize on(Cluster cluster) {
      List<SizePatch> patches =
          rules.stream()
              .filter(rule -> rule.target().matches(cluster))
              .flatMap(rule -> rule.patches().stream())
              .toList();
      return patches.isEmpty() ? null : known.computeIfAbsent(patches, resizer::with);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof ByCluster that
          && resizer.equals(that.resizer)
          && rules.equals(that.rules);
    }

    @Override
    public int hashCode() {
      return Objects.hash(resizer, rules);
    }
  }

  PodSizes(Inventory referrers, Findings findings) {
    ranges = new LimitRanges(referrers, findings);
    overrides = new OverridePolicies(referrers, findings);
  }

  /** Whether objects of the kind may change the size of pods. */
  static boolean isSizer(ObjectKey key) {
    return key.is(Kinds.LIMIT_RANGE) || key.is(Kinds.OVERRIDE) || key.is(Kinds.CLUSTER_OVERRIDE);
  }

  Workload size(Workload workload) {
    ranges.warnOfExcess(workload);
    Needs stated = workload.needs();
    if (!stated.runsPods()) {
      return TemplateFactsReader.startsPodsLater(workload.kind())
          ? withLaterPod(workload)
          : workload;
    }
    Resizer resizer = resizer(workload, stated);
    List<OverridePolicies.Rule> rules = overrides.of(workload, resizer::understands);
    if (resizer.sizes().isEmpty() && rules.isEmpty()) {
      return workload;
    }
    LocalSize usual = usual(resizer);
    Needs running = workload.runningNeeds();
    return workload.toBuilder()
        .needs(usual.needs())
        .statedNeeds(usual.needs().equals(stated) ? null : stated)
        .runningNeeds(
            running == null || resizer.defaults().equals(ContainerDefaults.NONE)
                ? running
                : usual(resizer(workload, running)).needs())
        .limits(usual.limits())
        .overrides(rules.isEmpty() ? null : new ByCluster(resizer, rules))
        .build();
  }

  /** It starts from the size fields, since a binding's note may hold an earlier default. */
  private Workload withLaterPod(Workload workload) {
    TemplateFacts facts = workload.template();
    List<Field> specs = List.copyOf(SizeFields.pods(facts.sizes()).values());
    // A pod that has requests and is not among the facts is one that never starts.
    if (specs.size() != 1
        || (facts.pods().isEmpty() && !ContainerDefaults.NONE.requestsOf(specs.get(0)).isEmpty())) {
      return workload;
    }
    Resources requests = ranges.defaultsFor(workload).requestsOf(specs.get(0));
    Requirements pod =
        facts.pods().stream().findFirst().orElse(Requirements.NONE).withRequests(requests);
    return workload.toBuilder()
        .template(facts.withPods(pod.equals(Requirements.NONE) ? List.of() : List.of(pod)))
        .build();
  }

  private LocalSize usual(Resizer resizer) {
    return known.computeIfAbsent(resizer, first -> first.with(List.of()));
  }

  private Resizer resizer(Workload workload, Needs needs) {
    String count = workload.type().equals(Kinds.JOB) ? "parallelism" : "replicas";
    return new Resizer(needs, workload.template().sizes(), count, ranges.defaultsFor(workload));
  }
}
