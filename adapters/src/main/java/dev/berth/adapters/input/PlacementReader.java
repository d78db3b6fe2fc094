package dev.berth.adapters.input;

import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Toleration;
import dev.berth.engine.model.Topology;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.NearMiss;
import dev.berth.engine.needs.Scheduling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Reads {@code spec.placement}, warning of what the schema admits but cannot be meant. */
final class PlacementReader {
  private static final int MAX_TIERS = 100;
  private static final List<String> OPERATORS = List.of("", "Equal", "Exists");
  private static final List<String> EFFECTS =
      List.of("", "NoSchedule", "NoExecute", "PreferNoSchedule");

  /**
   * A placement for the engine, and as Karmada compares it with the one last applied.
   *
   * @param stored the placement with schema defaults and no zero values
   */
  record ParsedPlacement(Placement placement, Map<String, Object> stored) {}

  private final Map<Placement, Placement> placements = new ConcurrentHashMap<>();
  private final Map<String, String> hints = new ConcurrentHashMap<>();
  private final Set<String> clusters;

  PlacementReader(Set<String> clusters) {
    this.clusters = clusters;
  }

  ParsedPlacement read(Field written) {
    Map<String, Object> stored = Shapes.PLACEMENT.read(written, Shape.Unknown.IGNORED);
    Field field = written.holding(stored);
    Placement.Builder builder =
        Placement.builder()
            .affinity(affinity(field.key("clusterAffinity")))
            .terms(field.key("clusterAffinities").items(this::term))
            .tolerations(tolerations(field.key("clusterTolerations")))
            .spreadConstraints(field.key("spreadConstraints").items(PlacementReader::spread));
    if (field.key("clusterAffinity").present()
        && !field.key("clusterAffinities").items().isEmpty()) {
      field.key("clusterAffinity").doubt("is ignored beside clusterAffinities");
    }
    division(field.key("replicaScheduling"), builder);
    return new ParsedPlacement(placements.computeIfAbsent(builder.build(), first -> first), stored);
  }

  private void division(Field scheduling, Placement.Builder builder) {
    Field weights = scheduling.key("weightPreference");
    if (!scheduling.key("replicaSchedulingType").text().equals("Divided")) {
      builder.strategy(Strategy.DUPLICATED);
    } else if (scheduling.key("replicaDivisionPreference").text().equals("Aggregated")) {
      builder.strategy(Strategy.AGGREGATED);
    } else if (weights.key("dynamicWeight").present()) {
      builder.strategy(Strategy.DYNAMIC);
    } else {
      List<Placement.StaticWeight> list = new ArrayList<>();
      for (Field each : weights.key("staticWeightList").items()) {
        ClusterAffinity target = affinity(each.key("targetCluster"));
        list.add(
            new Placement.StaticWeight(target, each.key("weight").whole(1, Long.MAX_VALUE, 1)));
      }
      builder
          .strategy(Strategy.WEIGHTED)
          .staticWeights(list)
          .emptyWeightPreference(weights.present() && list.isEmpty());
    }
  }

  private Placement.Term term(Field term) {
    List<Placement.Overflow> overflow = new ArrayList<>();
    for (Field tier : term.key("overflowAffinities").items()) {
      overflow.add(
          new Placement.Overflow(
              tier.index() + 1, tier.key("affinityName").text(), affinity(tier)));
    }
    if (overflow.size() > MAX_TIERS) {
      term.key("overflowAffinities").reject("has more than the limit of " + MAX_TIERS + " tiers");
    }
    return new Placement.Term(
        term.index(), term.key("affinityName").text(), affinity(term), overflow);
  }

  ClusterAffinity affinity(Field affinity) {
    return new ClusterAffinity(
        names(affinity.key("clusterNames")),
        names(affinity.key("exclude")),
        Selectors.labels(affinity.key("labelSelector")),
        Selectors.fields(affinity.key("fieldSelector")));
  }

  private List<String> names(Field list) {
    List<String> names = list.texts();
    names.forEach(name -> checkCluster(list, name));
    return names;
  }

  /** An input with no cluster at all has one warning instead. */
  void checkCluster(Field field, String name) {
    if (!clusters.isEmpty() && !clusters.contains(name)) {
      String hint = hints.computeIfAbsent(name, first -> NearMiss.hint(name, clusters));
      field.doubt("names the cluster " + name + ", which does not exist" + hint);
    }
  }

  private static List<Toleration> tolerations(Field list) {
    for (Field each : list.items()) {
      checkWord(each.key("operator"), OPERATORS);
      checkWord(each.key("effect"), EFFECTS);
    }
    return Scheduling.tolerations(list);
  }

  private static void checkWord(Field field, List<String> known) {
    if (!known.contains(field.text())) {
      field.doubt(
          "is not known, so this tolerates nothing"
              + NearMiss.hint(field.text(), known.subList(1, known.size())));
    }
  }

  private static Placement.SpreadConstraint spread(Field spread) {
    String label = spread.key("spreadByLabel").text();
    String level = spread.key("spreadByField").text("cluster").toUpperCase(Locale.ROOT);
    if (!label.isEmpty() && spread.key("spreadByField").present()) {
      spread.key("spreadByField").doubt("is ignored beside spreadByLabel");
    }
    int least = bound(spread.key("minGroups"));
    int most = bound(spread.key("maxGroups"));
    if (most > 0 && most < least) {
      spread.doubt("has maxGroups below minGroups");
    }
    Topology topology =
        label.isEmpty() ? new Topology(Topology.Level.valueOf(level), "") : Topology.label(label);
    return new Placement.SpreadConstraint(topology, least, most);
  }

  private static int bound(Field field) {
    int bound = Shape.integer(field);
    if (bound < 0) {
      field.doubt("is negative, and is read as 0");
    }
    return Math.max(0, bound);
  }
}
