package dev.berth.adapters.input;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Sorted;
import dev.berth.engine.model.TemplateFacts;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns a ResourceBinding or a ClusterResourceBinding into a workload. Threads may share it. */
final class BindingReader {
  private final PreemptionPolicies preemption;
  private final Autoscalers autoscalers;
  private final DisruptionBudgets budgets;
  private final PlacementReader placementReader;
  private final Memo<PlacementReader.ParsedPlacement> placements;
  private final Memo<Map<String, String>> textMaps = new Memo<>(Field::textMap);
  private final NeedsReader needs = new NeedsReader();
  private final AppliedPlacements applied = new AppliedPlacements();
  private final Map<ResourceType, ResourceType> types = new ConcurrentHashMap<>();

  BindingReader(
      PlacementReader placementReader,
      PreemptionPolicies preemption,
      Autoscalers autoscalers,
      DisruptionBudgets budgets) {
    this.autoscalers = autoscalers;
    this.budgets = budgets;
    this.preemption = preemption;
    this.placementReader = placementReader;
    this.placements = new Memo<>(placementReader::read);
  }

  Workload read(Binding binding, Findings findings) {
    Consumer<Fault> faults = findings.against(binding.object());
    Field root = Field.root(binding.object().tree(), faults);
    Field spec = Shapes.BINDING_SPEC.checked(root.key("spec"));
    Field metadata = root.key("metadata");
    Field annotations = metadata.key("annotations");
    Field status = root.key("status");
    Shapes.BINDING_STATUS.spellCheck(status);
    Field resource = spec.key("resource");
    ResourceType type = Kinds.of(resource);
    Needs stored = needs.read(spec, faults);
    TemplateReading reading = TemplateReading.read(annotations, needs);
    Needs counted = reading.correcting(type, stored);
    Needs wanted = Objects.requireNonNullElse(counted, stored);
    List<Share> shares = shares(spec.key("clusters"));
    List<Report> reports = FailoverReader.reports(FinishedWork.statusOf(binding, status));
    boolean idle =
        counted == null && !shares.isEmpty() && wasIdle(binding, stored, shares, reports);
    Needs running = shares.isEmpty() ? null : runningNeeds(binding, stored, idle, findings);
    Instant triggered = Times.read(spec.key("rescheduleTriggeredAt"));
    Instant scheduled = Times.read(status.key("lastScheduledTime"));
    Workload.Builder workload =
        Workload.builder(binding.id(), types.computeIfAbsent(type, first -> first))
            .name(resource.key("name").text())
            .uid(resource.key("uid").text())
            .created(Times.read(metadata.key("creationTimestamp")))
            .needs(wanted)
            .storedNeeds(counted == null ? null : stored)
            .references(reading.references())
            .failover(FailoverReader.policy(spec))
            .reports(reports)
            .runningNeeds(
                running == null || counted == null
                    ? running
                    : CountedNeeds.sizedAs(counted, running))
            .clusters(shares)
            .lastMoved(scheduled)
            .template(facts(binding, annotations, shares, wanted))
            .currentTerm(status.key("schedulerObservingAffinityName").text())
            .rescheduleRequested(
                triggered != null && scheduled != null && triggered.isAfter(scheduled))
            .evictedFrom(evictions(spec.key("gracefulEvictionTasks")))
            .preemptionPolicy(preemption.of(binding, spec))
            .priority(Shape.integer(spec.key("schedulePriority").key("priority")))
            .requiredBy(parents(spec.key("requiredBy"), binding.id()));
    describe(binding, metadata, findings, workload);
    suspend(spec.key("suspension"), workload);
    group(spec.key("workloadAffinityGroups"), binding, workload);
    place(binding, root, spec, findings, workload);
    return workload.build();
  }

  private void describe(Binding binding, Field own, Findings findings, Workload.Builder workload) {
    Consumer<Fault> faults = findings.against(binding.object());
    Field template = TemplateMetadata.of(binding, own.key("annotations"));
    Consumer<Fault> templateFaults =
        binding.template() == null ? faults : findings.against(binding.template());
    workload
        .labels(
            Sorted.overlay(
                textMaps.read(template.key("labels"), templateFaults),
                textMaps.read(own.key("labels"), faults)))
        .annotations(
            TemplateMetadata.descriptive(
                Sorted.overlay(
                    textMaps.read(template.key("annotations"), templateFaults),
                    textMaps.read(own.key("annotations"), faults))));
  }

  private TemplateFacts facts(
      Binding binding, Field annotations, List<Share> shares, Needs wanted) {
    TemplateFacts own =
        binding.template() == null
            ? TemplateFactsNote.read(annotations)
            : TemplateFactsReader.read(binding.template());
    String autoscaler = autoscalers.of(binding);
    if (!own.known() && autoscaler.isEmpty()) {
      return own;
    }
    int fewest =
        wanted.wholeSet()
            ? wanted.components().stream().mapToInt(Component::replicas).sum()
            : shares.stream().mapToInt(Share::replicas).min().orElse(wanted.replicas());
    String budget = budgets.forbidding(binding.id().namespace(), own.podLabels(), fewest);
    return own.withReferrers(
        autoscaler.isEmpty() ? own.autoscaler() : autoscaler,
        budget.isEmpty() ? own.disruptionBudget() : budget);
  }

  private void suspend(Field suspension, Workload.Builder workload) {
    workload
        .suspended(suspension.key("scheduling").flag())
        .dispatchSuspended(suspension.key("dispatching").flag())
        .dispatchSuspendedOn(suspension.key("dispatchingOnClusters").key("clusterNames").texts());
  }

  private static void group(Field groups, Binding binding, Workload.Builder workload) {
    if (!binding.id().namespace().isEmpty()) {
      workload
          .affinityGroup(groups.key("affinityGroup").text())
          .antiAffinityGroup(groups.key("antiAffinityGroup").text());
    } else if (groups.present()) {
      groups.doubt("has no effect on a ClusterResourceBinding");
    }
  }

  private void place(
      Binding binding, Field root, Field spec, Findings findings, Workload.Builder workload) {
    Field metadata = root.key("metadata");
    Field written = spec.key("placement");
    boolean deleted = Times.read(metadata.key("deletionTimestamp")) != null;
    if (deleted) {
      findings.warn(binding.object(), "is being deleted, so it is left as it is");
    } else if (!written.present() && !spec.key("requiredBy").present()) {
      findings.warn(
          binding.object(),
          "has no spec.placement and follows no other binding, so it is left as it is");
    }
    KubeObject author = Objects.requireNonNullElse(binding.policy(), binding.object());
    PlacementReader.ParsedPlacement read = placements.read(written, findings.against(author));
    boolean planned = written.present() && !deleted;
    String annotation = metadata.key("annotations").key(AppliedPlacements.ANNOTATION).text();
    String term = root.key("status").key("schedulerObservingAffinityName").text();
    workload
        .placement(read.placement())
        .hasPlacement(planned)
        .earlierTolerations(applied.otherTolerations(read.stored(), annotation))
        .placementChanged(planned && applied.changed(read.stored(), annotation, term));
  }

  /** Karmada states the requests of suspended work too, so a binding's spec cannot tell. */
  private static boolean wasIdle(
      Binding binding, Needs wanted, List<Share> shares, List<Report> reports) {
    KubeObject template = binding.template();
    KubeObject exported = binding.exported();
    if (template == null || exported == null) {
      return false;
    }
    List<String> idle = reports.stream().filter(Report::suspended).map(Report::cluster).toList();
    return shares.stream().map(Share::cluster).allMatch(idle::contains)
        || (wanted.equals(wanted.idle()) && Interpretation.unchanged(template, exported));
  }

  @SuppressWarnings("ReferenceEquality")
  private @Nullable Needs runningNeeds(
      Binding binding, Needs wanted, boolean idle, Findings findings) {
    KubeObject exported = binding.exported();
    if (exported == null || (exported == binding.object() && !wanted.wholeSet())) {
      return null;
    }
    Needs stated =
        asScheduled(
            needs.read(findings.read(exported).key("spec"), findings.against(exported)),
            exported.at("spec.clusters"));
    // A binding that carries no needs already runs all that its template says.
    boolean unstated = !stated.runsPods() && wanted.wholeSet();
    Needs started = unstated ? wanted : stated;
    Needs running = idle ? started.idle() : started;
    return load(running).equals(load(wanted)) ? null : running;
  }

  /** Each cluster's entry has the counts of the components as they were when it was chosen. */
  private static Needs asScheduled(Needs needs, Field clusters) {
    Map<String, Integer> counts = new HashMap<>();
    for (Field cluster : clusters.items()) {
      for (Field each : cluster.key("components").items()) {
        counts.merge(each.key("name").text(), each.key("replicas").count(0), Math::min);
      }
    }
    return counts.isEmpty() ? needs : CountedNeeds.withCounts(needs, counts);
  }

  /** What needs ask of a cluster, whatever their order and priority class. */
  private static Map<String, List<Object>> load(Needs needs) {
    Map<String, List<Object>> load = new TreeMap<>();
    for (Component part : needs.unitParts()) {
      int replicas = needs.wholeSet() ? part.replicas() : needs.replicas();
      load.put(
          part.name(),
          List.of(replicas, part.requirements().requests(), part.requirements().nodeClaim()));
    }
    return load;
  }

  private List<Share> shares(Field list) {
    if (!list.present()) {
      return List.of();
    }
    Map<String, Share> shares = new LinkedHashMap<>();
    for (Field each : list.items()) {
      String cluster = each.key("name").text();
      long replicas = each.key("replicas").count(0);
      placementReader.checkCluster(list, cluster);
      Share earlier = shares.get(cluster);
      if (earlier != null) {
        list.doubt("lists " + cluster + " twice; its replicas are added up");
        replicas += earlier.replicas();
      }
      shares.put(cluster, new Share(cluster, (int) Math.min(replicas, Integer.MAX_VALUE)));
    }
    return List.copyOf(shares.values());
  }

  private static List<String> evictions(Field tasks) {
    List<String> clusters = tasks.items(task -> task.key("fromCluster").required().text());
    return clusters.isEmpty() ? clusters : clusters.stream().distinct().toList();
  }

  /** An entry that names the binding itself only pins it while its workload moves. */
  private static List<WorkloadId> parents(Field list, WorkloadId own) {
    if (!list.present()) {
      return List.of();
    }
    return list.items().stream()
        .map(each -> Dependencies.parent(each, own.namespace()))
        .filter(each -> !each.equals(own))
        .distinct()
        .toList();
  }
}
