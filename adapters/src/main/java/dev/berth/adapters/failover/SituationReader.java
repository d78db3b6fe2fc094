package dev.berth.adapters.failover;

import dev.berth.adapters.input.ObjectReader;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.Times;
import dev.berth.engine.failover.Situation;
import dev.berth.engine.failover.TaintPolicy;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Taint;
import dev.berth.engine.needs.Field;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads ClusterTaintPolicies, and the clusters' conditions that they look at. */
public final class SituationReader {
  private static final ResourceType POLICY =
      new ResourceType("policy.karmada.io/v1alpha1", "ClusterTaintPolicy");
  private static final ResourceType CLUSTER =
      new ResourceType("cluster.karmada.io/v1alpha1", "Cluster");

  /** A situation, and the warnings that reading it gave. */
  public record ParsedSituation(Situation situation, List<String> warnings) {}

  private final ObjectReader objects;

  private SituationReader(Snapshot snapshot) {
    objects = new ObjectReader(snapshot);
  }

  /**
   * The snapshot's situation at a moment.
   *
   * @throws BadInputException with every problem that was found
   */
  public static ParsedSituation read(Snapshot snapshot, Instant now, Instant unhealthySince) {
    SituationReader reader = new SituationReader(snapshot);
    List<TaintPolicy> policies = reader.objects.all(POLICY, reader::policy);
    Map<String, List<TaintPolicy.Condition>> conditions = new HashMap<>();
    if (!policies.isEmpty()) {
      reader
          .objects
          .all(
              CLUSTER,
              cluster -> Map.entry(cluster.at("metadata.name").text(), reader.conditions(cluster)))
          .forEach(each -> conditions.put(each.getKey(), each.getValue()));
    }
    return new ParsedSituation(
        new Situation(now, unhealthySince, policies, conditions), reader.objects.finish());
  }

  private List<TaintPolicy.Condition> conditions(Field cluster) {
    return cluster.at("status.conditions").items().stream()
        .map(
            each ->
                new TaintPolicy.Condition(
                    each.key("type").text(),
                    status(each.key("status")),
                    Times.read(each.key("lastTransitionTime"))))
        .toList();
  }

  private TaintPolicy policy(Field root) {
    Field spec = root.key("spec");
    Field addOn = spec.key("addOnConditions").spellChecked();
    Field removeOn = spec.key("removeOnConditions").spellChecked();
    if (!addOn.present() && !removeOn.present()) {
      spec.doubt("has no addOnConditions and no removeOnConditions, so it does nothing");
    }
    return new TaintPolicy(
        root.at("metadata.name").text(),
        Times.read(root.at("metadata.creationTimestamp")),
        objects.affinity(spec.key("targetClusters").spellChecked()),
        matches(addOn),
        matches(removeOn),
        taints(spec.key("taints").spellChecked()));
  }

  private static List<TaintPolicy.Match> matches(Field list) {
    return list.items().stream()
        .map(
            each ->
                new TaintPolicy.Match(
                    each.key("conditionType").required().text(),
                    oneOf(each.key("operator"), "In", "NotIn").equals("In"),
                    each.key("statusValues").required().items().stream()
                        .map(SituationReader::status)
                        .toList()))
        .toList();
  }

  /** YAML reads a bare True or False as a boolean. */
  private static String status(Field field) {
    return field.value() instanceof Boolean holds ? (holds ? "True" : "False") : field.text();
  }

  private static List<Taint> taints(Field list) {
    List<Taint> taints = new ArrayList<>();
    Set<List<String>> seen = new HashSet<>();
    for (Field each : list.items()) {
      Taint taint =
          new Taint(
              each.key("key").required().text(),
              each.key("value").text(),
              oneOf(each.key("effect"), "NoSchedule", "NoExecute"));
      if (!seen.add(List.of(taint.key(), taint.effect()))) {
        each.reject("repeats a key and effect");
      }
      taints.add(taint);
    }
    if (taints.isEmpty()) {
      list.reject("must list at least one taint");
    }
    return taints;
  }

  private static String oneOf(Field field, String one, String other) {
    String word = field.text();
    if (!word.equals(one) && !word.equals(other)) {
      field.reject("must be " + one + " or " + other);
    }
    return word;
  }
}
