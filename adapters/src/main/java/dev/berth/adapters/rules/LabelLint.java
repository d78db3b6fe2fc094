package dev.berth.adapters.rules;

import dev.berth.adapters.report.Text;
import dev.berth.adapters.rules.RuleExpressions.FactPattern;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.NearMiss;
import dev.berth.engine.rules.RuleProblem;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the labels and annotations that a rule names and nothing in a fleet has. */
final class LabelLint {
  private static final String QUOTED = "[\"']([^\"'\\n]+)[\"']";

  /** Groups: a variable, labels or annotations, the key, and a value that it is compared with. */
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?:([\\w$]+)\\.)?\\b(labels|annotations)(?:\\(\\))?(?:\\s*\\[|\\.get\\(|\\.containsKey\\()\\s*"
              + QUOTED
              + "\\s*[\\])](?:\\s*[=!]=\\s*"
              + QUOTED
              + ")?");

  /** Groups: Clusters or Workloads, the key, and the value. */
  private static final Pattern SET =
      Pattern.compile(
          "\\b(Cluster|Workload)s\\.labelled\\(\\s*" + QUOTED + "(?:\\s*,\\s*" + QUOTED + ")?");

  private static final Pattern TOPOLOGY = Pattern.compile("\\blabel\\(\\s*" + QUOTED);
  private static final int MOST_SHOWN = 5;

  /** The values of each key, for "cluster label", "workload annotation" and so on. */
  private final Map<String, SortedMap<String, SortedSet<String>>> known = new HashMap<>();

  LabelLint(Fleet fleet) {
    for (Cluster cluster : fleet.clusters()) {
      note("cluster label", cluster.labels());
      note("cluster annotation", cluster.annotations());
    }
    for (Workload workload : fleet.workloads()) {
      note("workload label", workload.labels());
      note("workload annotation", workload.annotations());
    }
  }

  Collection<RuleProblem> check(RuleExpressions rule) {
    Map<String, RuleProblem> found = new LinkedHashMap<>();
    BiConsumer<Matcher, Optional<String>> warn =
        (place, complaint) ->
            complaint.ifPresent(
                message -> found.putIfAbsent(message, rule.problem(place.start(), message)));
    for (Matcher entry = ENTRY.matcher(rule.text()); entry.find(); ) {
      String type = rule.owner(entry.group(1), entry.start()).map(FactPattern::type).orElse("");
      String kind = entry.group(2).equals("labels") ? "label" : "annotation";
      warn.accept(entry, absence(type, kind, entry.group(3), entry.group(4)));
    }
    for (Matcher set = SET.matcher(rule.text()); set.find(); ) {
      warn.accept(set, absence(set.group(1), "label", set.group(2), set.group(3)));
    }
    for (Matcher topology = TOPOLOGY.matcher(rule.text()); topology.find(); ) {
      warn.accept(topology, absence("Cluster", "label", topology.group(1), null));
    }
    return found.values();
  }

  private Optional<String> absence(String type, String kind, String key, @Nullable String value) {
    if (!type.equals("Cluster") && !type.equals("Workload")) {
      return Optional.empty();
    }
    String owner = type.toLowerCase(Locale.ROOT);
    SortedMap<String, SortedSet<String>> keys =
        known.getOrDefault(owner + " " + kind, Collections.emptySortedMap());
    SortedSet<String> values = keys.get(key);
    String missing = "no " + owner + " has the " + kind + " " + key;
    if (values == null) {
      return Optional.of(missing + NearMiss.hint(key, keys.keySet()));
    }
    if (value == null || values.contains(value)) {
      return Optional.empty();
    }
    String others = Text.some(List.copyOf(values), MOST_SHOWN);
    return Optional.of(missing + "=" + value + "; its values are " + others);
  }

  private void note(String kind, Map<String, String> entries) {
    entries.forEach(
        (key, value) ->
            known
                .computeIfAbsent(kind, first -> new TreeMap<>())
                .computeIfAbsent(key, first -> new TreeSet<>())
                .add(value));
  }
}
