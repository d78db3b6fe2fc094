package dev.berth.adapters.input;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Parallel;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Workload;
import dev.berth.engine.rules.RuleBook;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Reads exported control planes, manifests, or both together. */
public final class SnapshotReader {
  private static final int SLICE = 2000;

  private record Slice(List<Workload> workloads, Findings findings) {}

  private final Inventory inventory;
  private final Provenance provenance;
  private final Findings findings;
  private final Supplier<RuleBook> rules;

  SnapshotReader(
      Inventory inventory, Provenance provenance, Findings findings, Supplier<RuleBook> rules) {
    this.inventory = inventory;
    this.provenance = provenance;
    this.findings = findings;
    this.rules = rules;
  }

  /**
   * Reads the sources as one input.
   *
   * @param rules asked for only if a policy selects a manifest or an export lacks one, and only
   *     once parsing is over
   * @throws BadInputException with every problem that was found
   */
  public static Snapshot read(List<Source> sources, Supplier<RuleBook> rules) {
    Findings findings = new Findings();
    MemberNodes nodes = new MemberNodes(findings);
    Inventory inventory = Sources.read(sources, nodes, findings);
    List<Cluster> clusters = ClusterReader.readAll(inventory, nodes, findings);
    return new SnapshotReader(inventory, Provenance.of(inventory), findings, rules).whole(clusters);
  }

  /** Reads an inventory that is all there is, but for the clusters. */
  Snapshot whole(List<Cluster> clusters) {
    return interpret(inventory, clusters, names(clusters)).requireTemplates(rules);
  }

  static SortedSet<String> names(List<Cluster> clusters) {
    return clusters.stream().map(Cluster::name).collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * Reads all but the clusters. {@code names} may hold more clusters than are given.
   *
   * @param referrers has the autoscalers, disruption budgets, LimitRanges and override policies
   */
  Snapshot interpret(Inventory referrers, List<Cluster> clusters, SortedSet<String> names) {
    PlacementReader placements = new PlacementReader(names);
    List<Quota> quotas =
        inventory.all(Kinds.QUOTA).stream()
            .map(quota -> QuotaReader.read(quota, placements, findings))
            .toList();

    Bindings bindings = new Bindings(inventory.all(Kinds.BINDING, Kinds.CLUSTER_BINDING));
    Autoscalers autoscalers = new Autoscalers(referrers);
    new Propagation(inventory, provenance, bindings, autoscalers, findings).run(rules);
    DisruptionBudgets budgets = new DisruptionBudgets(referrers, bindings, findings);
    PreemptionPolicies preemption = new PreemptionPolicies(inventory, findings);
    BindingReader reader = new BindingReader(placements, preemption, autoscalers, budgets);
    List<Binding> all = List.copyOf(bindings.byId().values());
    List<Slice> slices =
        Parallel.inSlices(
            all,
            SLICE,
            slice -> {
              Findings own = Findings.apart();
              return new Slice(slice.stream().map(each -> reader.read(each, own)).toList(), own);
            });
    Definitions definitions = new Definitions(inventory);
    PodSizes sizes = new PodSizes(referrers, findings);
    List<Workload> workloads = new ArrayList<>();
    for (Slice slice : slices) {
      findings.addAll(slice.findings());
      for (Workload each : slice.workloads()) {
        workloads.add(definitions.describe(sizes.size(each), all.get(workloads.size())));
      }
    }
    findings.throwIfRejected();
    if (names.isEmpty() && !workloads.isEmpty()) {
      findings.warn("the input has no Cluster, so nothing can be placed");
    }
    return new Snapshot(
        Fleet.of(clusters, workloads, quotas), findings.warnings(), bindings.byId(), inventory);
  }
}
