package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.NearMiss;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Gives a policy the defaults of Karmada's webhook, and refuses what the webhook refuses. */
final class Admission {
  private static final int MAX_TERM_NAME = 32;
  private static final long GRACE_SECONDS = 600;
  private static final ResourceType SERVICE_IMPORT =
      new ResourceType("multicluster.x-k8s.io/v1alpha1", "ServiceImport");

  private final Findings findings;
  private final Map<Shape.Unknown, Memo<Map<String, Object>>> placements =
      new EnumMap<>(Shape.Unknown.class);

  Admission(Findings findings) {
    this.findings = findings;
  }

  Policy admit(KubeObject object) {
    Field root = findings.read(object);
    // What an API server has stored is right for its version of Karmada, which may be newer.
    boolean served = root.at("metadata.resourceVersion").present();
    Shape.Unknown unknown = served ? Shape.Unknown.IGNORED : Shape.Unknown.REFUSED;
    Shapes.POLICY.read(root, Shape.Unknown.IGNORED);
    Map<String, Object> stored = Shapes.POLICY_SPEC.read(root.key("spec"), unknown);
    List<Policy.Selector> selectors =
        selectors(root.key("spec").holding(stored), object.namespace());
    if (selectors.stream().anyMatch(selector -> selector.type().equals(SERVICE_IMPORT))) {
      stored.put("propagateDeps", true);
    }
    Memo<Map<String, Object>> admitted =
        placements.computeIfAbsent(
            unknown, first -> new Memo<>(written -> placement(written, unknown)));
    stored.put("placement", admitted.read(root.at("spec.placement"), findings.against(object)));
    Field spec = root.key("spec").holding(stored);
    if (graceful(spec.at("failover.application"))) {
      Trees.edit(Trees.edit(stored, "failover"), "application")
          .putIfAbsent("gracePeriodSeconds", GRACE_SECONDS);
    }
    checkFailover(spec);
    Field paused = spec.at("suspension.dispatchingOnClusters");
    refuseIf(
        spec.at("suspension.dispatching").flag() && !paused.key("clusterNames").items().isEmpty(),
        paused,
        "cannot be given with dispatching: true, which suspends every cluster");
    return new Policy(object, spec, Shape.integer(spec.key("priority")), selectors);
  }

  private static List<Policy.Selector> selectors(Field spec, String home) {
    Field list = spec.key("resourceSelectors");
    refuseIf(list.present() && list.items().isEmpty(), list, "needs at least one selector");
    List<Policy.Selector> selectors = new ArrayList<>();
    for (Field each : list.items()) {

      Policy.Selector selector = Policy.Selector.read(each, home);
      refuseIf(
          !home.isEmpty() && !selector.namespace().equals(home),
          each.key("namespace"),
          "must be the policy's own namespace, "
              + home
              + "; only a ClusterPropagationPolicy reaches others");
      refuseIf(
          selector.name().isEmpty() && spec.key("preemption").text().equals("Always"),
          each.key("name"),
          "is required with preemption: Always");
      if (!selector.name().isEmpty() && each.key("labelSelector").present()) {
        each.key("labelSelector").doubt("is ignored beside name");
      }
      selectors.add(selector);
    }
    return selectors;
  }

  private static Map<String, Object> placement(Field written, Shape.Unknown unknown) {
    Map<String, Object> stored = Shapes.PLACEMENT.read(written, unknown);
    Field placement = written.holding(stored);
    Field spreads = placement.key("spreadConstraints");
    if (spreads.present()) {
      stored.put("spreadConstraints", spreads.items(Admission::defaultSpread));
    }
    if (placement.at("replicaScheduling.replicaSchedulingType").text().equals("Divided")) {
      Trees.edit(stored, "replicaScheduling").putIfAbsent("replicaDivisionPreference", "Weighted");
    }
    checkAffinities(placement);
    checkSpread(placement.key("spreadConstraints"));
    checkGroups(placement.key("workloadAffinity"));
    for (Field toleration : placement.key("clusterTolerations").items()) {
      Field operator = toleration.key("operator");
      refuseIf(List.of("Lt", "Gt").contains(operator.text()), operator, "must be Equal or Exists");
    }
    return stored;
  }

  private static Map<String, Object> defaultSpread(Field written) {
    Map<String, Object> spread = Trees.copy(written.value());
    if (!spread.containsKey("spreadByLabel")) {
      spread.putIfAbsent("spreadByField", "cluster");
    }
    spread.putIfAbsent("minGroups", 1L);
    return spread;
  }

  private static void checkAffinities(Field placement) {
    Field terms = placement.key("clusterAffinities");
    refuseIf(
        terms.present() && placement.key("clusterAffinity").present(),
        terms,
        "cannot be given with clusterAffinity");
    checkFields(placement.key("clusterAffinity"));
    Field scheduling = placement.key("replicaScheduling");
    boolean followsRoom =
        scheduling.key("replicaSchedulingType").text().equals("Divided")
            && (scheduling.key("replicaDivisionPreference").text().equals("Aggregated")
                || scheduling.at("weightPreference.dynamicWeight").present());
    Set<String> termNames = new HashSet<>();
    for (Field term : terms.items()) {
      checkTerm(term, termNames);
      Field overflow = term.key("overflowAffinities");
      if (!overflow.items().isEmpty()) {
        refuseIf(
            !followsRoom,
            overflow,
            "needs Divided replicas, either Aggregated or with dynamicWeight");
        refuseIf(
            Stream.of("labelSelector", "fieldSelector", "clusterNames", "exclude")
                .noneMatch(key -> term.key(key).present()),
            overflow,
            "needs a term that selects clusters of its own");
        Set<String> tierNames = new HashSet<>(Set.of(term.key("affinityName").text()));
        overflow.items().forEach(tier -> checkTerm(tier, tierNames));
      }
    }
  }

  private static void checkTerm(Field term, Set<String> names) {
    Field name = term.key("affinityName");
    checkLabelKey(name);
    refuseIf(
        name.text().length() > MAX_TERM_NAME, name, "has at most " + MAX_TERM_NAME + " characters");
    refuseIf(name.present() && !names.add(name.text()), name, "is used twice");
    checkFields(term);
  }

  private static void checkFields(Field affinity) {
    for (Field each : affinity.at("fieldSelector.matchExpressions").items()) {
      Field key = each.key("key");
      Field operator = each.key("operator");
      refuseIf(
          key.present() && !Selectors.FIELDS.contains(key.text()),
          key,
          "must be provider, region or zone" + NearMiss.hint(key.text(), Selectors.FIELDS));
      refuseIf(
          operator.present() && !List.of("In", "NotIn").contains(operator.text()),
          operator,
          "must be In or NotIn");
    }
  }

  private static void checkSpread(Field constraints) {
    Set<String> fields = new HashSet<>();
    for (Field each : constraints.items()) {
      Field field = each.key("spreadByField");
      int least = each.key("minGroups").count(0);
      int most = each.key("maxGroups").count(0);
      refuseIf(
          field.present() && each.key("spreadByLabel").present(),
          each,
          "takes spreadByField or spreadByLabel, not both");
      if (most > 0 && most < least) {
        each.reject(
            "maxGroups is %s but minGroups is %s; raise maxGroups or lower minGroups"
                .formatted(most, least));
      }
      refuseIf(
          field.present() && !fields.add(field.text()),
          field,
          "spreads by " + field.text() + " a second time");
    }
    refuseIf(
        !fields.isEmpty() && !fields.contains("cluster"),
        constraints,
        "needs an entry with spreadByField: cluster beside any other spreadByField");
  }

  private static void checkGroups(Field groups) {
    Field together = groups.at("affinity.groupByLabelKey");
    Field apart = groups.at("antiAffinity.groupByLabelKey");
    checkLabelKey(together);
    checkLabelKey(apart);
    refuseIf(
        apart.present() && apart.text().equals(together.text()),
        apart,
        "must differ from affinity.groupByLabelKey");
  }

  /** Karmada stores the older spelling up to v1.18. */
  private static boolean graceful(Field application) {
    return List.of("Gracefully", "Graciously").contains(application.key("purgeMode").text());
  }

  private static void checkFailover(Field spec) {
    Field application = spec.at("failover.application");
    Field grace = application.key("gracePeriodSeconds");
    refuseIf(
        application.present() && !spec.key("propagateDeps").flag(),
        spec.key("propagateDeps"),
        "must be true with failover.application");
    refuseIf(grace.present() && !graceful(application), grace, "is only for purgeMode: Gracefully");
    for (Field kind : spec.key("failover").entries()) {
      kind.at("statePreservation.rules")
          .items()
          .forEach(rule -> checkLabelKey(rule.key("aliasLabelName")));
    }
  }

  private static void checkLabelKey(Field key) {
    refuseIf(
        key.present() && !Selectors.isLabelKey(key.text()),
        key,
        "must be a label key: up to 63 letters, digits, dots, dashes and underscores, after an optional domain/");
  }

  private static void refuseIf(boolean wrong, Field field, String message) {
    if (wrong) {
      field.reject(message);
    }
  }
}
