package dev.berth.adapters.rules;

import dev.berth.adapters.report.Text;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.NearMiss;
import dev.berth.engine.rules.RuleInfo;
import dev.berth.engine.rules.RuleProblem;
import dev.berth.engine.rules.RuleText;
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
  private static final Pattern PATTERN =
      Pattern.compile(
          "(?:([\\w$]+)\\s*:\\s*)?\\b(Cluster|Workload|Placement|Quota|Data|Template|ResourceType)\\s*\\(");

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

  List<RuleProblem> check(RuleInfo rule) {
    List<String> lines = RuleText.withoutComments(rule.file().text()).lines().toList();
    String text =
        String.join(
            "\n",
            lines.subList(
                rule.line() - 1, Math.min(lines.size(), Math.max(rule.line(), rule.lastLine()))));
    Map<String, RuleProblem> found = new LinkedHashMap<>();
    BiConsumer<Integer, Optional<String>> warn =
        (offset, complaint) ->
            complaint.ifPresent(
                message ->
                    found.putIfAbsent(
                        message,
                        new RuleProblem(
                            rule.file().path(),
                            rule.line() + RuleText.lineAt(text, offset) - 1,
                            rule.name(),
                            message)));
    for (Matcher entry = ENTRY.matcher(text); entry.find(); ) {
      String kind = entry.group(2).equals("labels") ? "label" : "annotation";
      warn.accept(
          entry.start(),
          absence(
              ownerOf(entry.group(1), text, entry.start()), kind, entry.group(3), entry.group(4)));
    }
    for (Matcher set = SET.matcher(text); set.find(); ) {
      warn.accept(set.start(), absence(set.group(1), "label", set.group(2), set.group(3)));
    }
    for (Matcher topology = TOPOLOGY.matcher(text); topology.find(); ) {
      warn.accept(topology.start(), absence("Cluster", "label", topology.group(1), null));
    }
    return List.copyOf(found.values());
  }

  /**
   * The type of the pattern that binds the variable or, with none, of the one around the offset.
   */
  private static String ownerOf(@Nullable String variable, String text, int offset) {
    String owner = "";
    for (Matcher pattern = PATTERN.matcher(text).region(0, offset); pattern.find(); ) {
      if (variable == null || variable.equals("this") || variable.equals(pattern.group(1))) {
        owner = pattern.group(2);
      }
    }
    return owner;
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
    return value == null || values.contains(value)
        ? Optional.empty()
        : Optional.of(
            missing
                + "="
                + value
                + "; its values are "
                + Text.some(List.copyOf(values), MOST_SHOWN));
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
