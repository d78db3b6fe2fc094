package dev.berth.adapters.live;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.binding.PlacementNote;
import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.Referrers;
import dev.berth.adapters.report.Text;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a control plane's objects. One that makes no sense does not keep the others waiting. */
final class Interpreter {
  private static final Logger LOG = LoggerFactory.getLogger(Interpreter.class);

  /**
   * A binding as the loop is to see it.
   *
   * @param own whether it is for this scheduler to answer
   * @param fault why it cannot be planned; else empty
   */
  record View(Workload workload, boolean own, String fault) {}

  private final LiveOptions options;
  private final Templates templates;
  private final Supplier<RuleBook> rules;
  private volatile boolean besideKarmada;

  Interpreter(LiveOptions options, Templates templates, Supplier<RuleBook> rules) {
    this.options = options;
    this.templates = templates;
    this.rules = rules;
  }

  /** Sets whether karmada-scheduler keeps its bindings for now, and says whether that is new. */
  boolean besideKarmada(boolean beside) {
    boolean changed = beside != besideKarmada;
    besideKarmada = beside;
    return changed;
  }

  /** Why a binding is not this scheduler's; empty if it is. */
  String foreign(KubeObject binding) {
    String scheduler = BindingFields.scheduler(binding);
    if ((options.write() && !options.schedulerNames().contains(scheduler))
        || (besideKarmada && scheduler.equals(LiveOptions.KARMADA))) {
      return "it belongs to the scheduler " + scheduler;
    }
    return BindingFields.claimed(binding) ? "" : "no policy's label claims it";
  }

  /** A copy of the binding with the notes of its template. It is for reading, never for writing. */
  KubeObject described(KubeObject binding) {
    return templates.described(binding);
  }

  /** Takes bindings that are {@link #described}. */
  Map<WorkloadId, View> views(
      List<KubeObject> bindings,
      SortedSet<String> clusters,
      Collection<KubeObject> priorityClasses,
      Referrers referrers) {
    Map<WorkloadId, View> views = new HashMap<>();
    if (bindings.isEmpty()) {
      return views;
    }
    try {
      List<KubeObject> objects =
          Stream.concat(bindings.stream().map(PlacementNote::completed), priorityClasses.stream())
              .toList();
      for (KubeObjects.Bound bound :
          KubeObjects.read(objects, referrers.of(bindings), clusters, rules).bindings()) {
        Workload workload = bound.workload();
        String fault = templates.faultOf(bound.binding(), workload);
        views.put(workload.id(), view(bound.binding(), workload, fault));
      }
    } catch (BadInputException | IllegalArgumentException bad) {
      int half = bindings.size() / 2;
      if (half == 0) {
        KubeObject binding = bindings.get(0);
        return Map.of(binding.key().id(), view(binding, load(binding, clusters), complaint(bad)));
      }
      for (List<KubeObject> part :
          List.of(bindings.subList(0, half), bindings.subList(half, bindings.size()))) {
        views.putAll(views(part, clusters, priorityClasses, referrers));
      }
    }
    return views;
  }

  private View view(KubeObject binding, Workload workload, String fault) {
    String foreign = foreign(binding);
    boolean own = foreign.isEmpty() && workload.hasPlacement();
    String offLimits = own ? fault : foreign;
    return new View(
        offLimits.isEmpty() ? workload : workload.toBuilder().offLimits(offLimits).build(),
        own,
        own ? fault : "");
  }

  /** As much of an unreadable binding as says what it takes of its clusters. */
  private Workload load(KubeObject binding, SortedSet<String> clusters) {
    KubeObject bare =
        binding.with(null, "spec", "placement").with(null, "spec", "failover").with(null, "status");
    Workload.Builder workload;
    try {
      workload = read(List.of(bare), clusters).bindings().get(0).workload().toBuilder();
    } catch (BadInputException | IllegalArgumentException hopeless) {
      workload =
          Workload.builder(binding.key().id(), binding.resourceType())
              .clusters(BindingFields.clusters(binding).stream().distinct().toList());
    }
    return workload
        .hasPlacement(
            binding.at("spec.placement").present()
                && !binding.at("metadata.deletionTimestamp").present())
        .suspended(binding.at("spec.suspension.scheduling").flag())
        .build();
  }

  KubeObject forExport(KubeObject object) {
    return switch (object.key().role()) {
      case CLUSTER -> object.asLiveCluster();
      case BINDING -> templates.described(object);
      default -> object;
    };
  }

  /**
   * One that cannot be read gets nothing new. It keeps its spec if that can be read, since without
   * its region or zones the work that runs there would be moved away.
   */
  static Cluster cluster(KubeObject object, Supplier<RuleBook> rules) {
    try {
      return readCluster(object, rules);
    } catch (BadInputException | IllegalArgumentException bad) {
      LOG.warn("{} gets nothing new: {}", object, complaint(bad));
    }
    KubeObject closed = object.with(null, "status").with(null, "metadata", "annotations");
    try {
      return readCluster(closed, rules);
    } catch (BadInputException | IllegalArgumentException badSpec) {
      return readCluster(closed.with(null, "spec"), rules);
    }
  }

  private static Cluster readCluster(KubeObject object, Supplier<RuleBook> rules) {
    return KubeObjects.read(List.of(object.asLiveCluster()), new TreeSet<>(), rules)
        .clusters()
        .get(0);
  }

  Optional<Quota> quota(KubeObject object, SortedSet<String> clusters) {
    try {
      return read(List.of(object), clusters).quotas().stream().findFirst();
    } catch (BadInputException | IllegalArgumentException bad) {
      LOG.warn("the change to {} is ignored: {}", object, complaint(bad));
      return Optional.empty();
    }
  }

  private KubeObjects.Reading read(List<KubeObject> objects, SortedSet<String> clusters) {
    return KubeObjects.read(objects, clusters, rules);
  }

  private static String complaint(RuntimeException bad) {
    return bad instanceof BadInputException input
        ? Text.some(
            input.problems().stream().map(each -> each.field() + ": " + each.message()).toList(), 3)
        : String.valueOf(bad.getMessage());
  }
}
