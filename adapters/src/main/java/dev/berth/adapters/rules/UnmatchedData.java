package dev.berth.adapters.rules;

import dev.berth.adapters.report.Text;
import dev.berth.adapters.rules.RuleExpressions.Call;
import dev.berth.adapters.rules.RuleExpressions.Comparison;
import dev.berth.adapters.rules.RuleExpressions.Operand;
import dev.berth.adapters.rules.RuleExpressions.Read;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.NearMiss;
import dev.berth.engine.rules.Data;
import dev.berth.engine.rules.RuleProblem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the values in data that rules look for in a fleet, and that nothing there has. */
final class UnmatchedData {
  private static final int MOST_SHOWN = 5;

  /** A table may be meant for a far larger fleet, and each suggestion costs a search. */
  private static final int MOST_REPORTED = 100;

  /** The methods that take the name of a resource, and where. */
  private static final SortedMap<String, Integer> RESOURCE_PARAMETERS =
      new TreeMap<>(
          Map.of(
              "amount|utilization|level|pack", 0,
              "retain|priceAbove|priceStranded", 1,
              "limitShare", 2));

  /** The values that something takes in the fleet, and the words that go before one it lacks. */
  private record Domain(String lack, SortedSet<String> values) {
    static Domain of(String lack, Stream<String> values) {
      return new Domain(
          lack,
          values.filter(each -> !each.isEmpty()).collect(Collectors.toCollection(TreeSet::new)));
    }
  }

  private final Fleet fleet;
  private final List<Data> data;
  private final Map<String, Domain> domains = new HashMap<>();
  private final Map<DataValue, List<Domain>> sought = new LinkedHashMap<>();

  private UnmatchedData(Fleet fleet, List<Data> data) {
    this.fleet = fleet;
    this.data = data;
  }

  static List<RuleProblem> in(List<Data> data, List<RuleExpressions> rules, Fleet fleet) {
    UnmatchedData lint = new UnmatchedData(fleet, data);
    for (RuleExpressions rule : rules) {
      rule.comparisons().forEach(lint::compared);
      rule.calls("(?:Clusters|Workloads)\\.(?:named|in|labelled|inNamespace)|withLabel|weighDomain")
          .forEach(lint::called);
      rule.calls("[\\w$]+\\.resources").forEach(call -> lint.amounts(rule, call));
      RESOURCE_PARAMETERS.forEach(
          (methods, position) ->
              rule.calls(methods)
                  .flatMap(call -> call.arguments().stream().skip(position).limit(1))
                  .forEach(lint::resource));
    }
    return lint.problems();
  }

  private void compared(Comparison comparison) {
    boolean equality =
        switch (comparison.operator()) {
          case "==", "!=", "equals" -> true;
          // Of text, these ask for a part.
          case "contains" -> isList(comparison.left());
          case "memberOf" -> isList(comparison.right());
          default -> false;
        };
    if (equality) {
      seek(comparison.left(), comparison.right());
      seek(comparison.right(), comparison.left());
    }
  }

  private static boolean isList(Operand operand) {
    return operand.reads().stream().anyMatch(read -> read.member().matches("list|zones"));
  }

  private void seek(Operand value, Operand among) {
    for (Read read : among.reads()) {
      seek(value, read.fact().type(), read.member(), read.argument());
    }
  }

  private void called(Call call) {
    List<Operand> arguments = call.arguments();
    String type = call.name().matches("Clusters.*|weighDomain") ? "Cluster" : "Workload";
    int first = call.name().equals("weighDomain") ? 1 : 0;
    if (call.name().matches(".*\\.(named|inNamespace)")) {
      arguments.forEach(
          each -> seek(each, type, type.equals("Cluster") ? "name" : "namespace", ""));
    } else if (arguments.size() > first + 1) {
      // A label's key, or a topology.
      String by = arguments.get(first).text().replaceFirst("^Topology\\.", "");
      String key = by.replaceFirst("^(?:label\\()?\"([^\"]*)\"\\)?$", "$1");
      if (!key.equals(by)) {
        seek(arguments.get(first + 1), type, "labels", key);
      } else if (by.matches("CLUSTER|ZONE|REGION|PROVIDER")) {
        String member = by.equals("CLUSTER") ? "name" : by.toLowerCase(Locale.ROOT);
        seek(arguments.get(first + 1), type, member, "");
      }
    }
  }

  private void seek(Operand value, String type, String member, String key) {
    boolean keyed = member.matches("labels|labelOrUnset|annotations");
    if (keyed == key.isEmpty()) {
      return;
    }
    String kind = member.equals("annotations") ? "annotation" : "label";
    String what = keyed ? kind + " " + key + "=" : member.replace("zones", "zone") + " ";
    if (type.equals("Cluster")) {
      seek(value, "no cluster has the " + what, fleet.clusters(), ofCluster(member, key));
    } else if (type.equals("Workload") || type.equals("ResourceType")) {
      seek(value, "no workload has the " + what, fleet.workloads(), ofWorkload(member, key));
    }
  }

  private <T> void seek(
      Operand value, String lack, Collection<T> facts, @Nullable Function<T, Stream<String>> read) {
    if (read != null && !facts.isEmpty()) {
      for (DataValue each : DataValue.of(value, data).toList()) {
        Domain domain =
            domains.computeIfAbsent(lack, first -> Domain.of(lack, facts.stream().flatMap(read)));
        sought.computeIfAbsent(each, first -> new ArrayList<>()).add(domain);
      }
    }
  }

  private static @Nullable Function<Cluster, Stream<String>> ofCluster(String member, String key) {
    return switch (member) {
      case "name" -> each -> Stream.of(each.name());
      case "provider" -> each -> Stream.of(each.provider());
      case "region" -> each -> Stream.of(each.region());
      case "zone", "zones" -> each -> each.zones().stream();
      case "labels", "labelOrUnset" -> each -> Stream.ofNullable(each.labels().get(key));
      case "annotations" -> each -> Stream.ofNullable(each.annotations().get(key));
      default -> null;
    };
  }

  private static @Nullable Function<Workload, Stream<String>> ofWorkload(
      String member, String key) {
    return switch (member) {
      case "name" -> each -> Stream.of(each.name());
      case "namespace" -> each -> Stream.of(each.namespace());
      case "kind" -> each -> Stream.of(each.kind());
      case "labels", "labelOrUnset" -> each -> Stream.ofNullable(each.labels().get(key));
      case "annotations" -> each -> Stream.ofNullable(each.annotations().get(key));
      default -> null;
    };
  }

  private void amounts(RuleExpressions rule, Call call) {
    List<Read> reads =
        rule.facts("Data")
            .filter(fact -> call.name().equals(fact.variable() + ".resources"))
            .flatMap(
                fact ->
                    call.arguments().stream()
                        .flatMap(field -> field.literal().stream())
                        .map(field -> new Read(fact, "resources", field)))
            .toList();
    resource(new Operand(call.name(), 0, reads));
  }

  private void resource(Operand name) {
    seek(
        name,
        "no cluster has, and no workload requests, the resource ",
        fleet.clusters().isEmpty() ? List.of() : List.of(fleet),
        UnmatchedData::resourceNames);
  }

  private static Stream<String> resourceNames(Fleet fleet) {
    return Stream.of(
            Stream.of(Set.of("cpu", "memory", Resources.PODS)),
            fleet.clusters().stream().map(each -> each.allocatable().names()),
            fleet.workloads().stream().map(each -> each.requests().names()))
        .flatMap(sets -> sets)
        .flatMap(Set::stream)
        .distinct()
        .flatMap(name -> Stream.of(name, Quota.LIMITS + name));
  }

  /** Rules may look for one value in several places, and one match is enough. */
  private List<RuleProblem> problems() {
    List<DataValue> unmatched = new ArrayList<>();
    sought.forEach(
        (value, among) -> {
          if (among.stream().noneMatch(domain -> domain.values().contains(value.text()))) {
            unmatched.add(value);
          }
        });
    List<RuleProblem> problems = new ArrayList<>();
    unmatched.stream().limit(MOST_REPORTED).map(this::problem).forEach(problems::add);
    if (unmatched.size() > MOST_REPORTED) {
      String more = Text.number(unmatched.size() - MOST_REPORTED);
      problems.add(
          RuleProblem.general("values in data files that match nothing: " + more + " more"));
    }
    return problems;
  }

  private RuleProblem problem(DataValue value) {
    Domain domain = Objects.requireNonNull(sought.get(value)).get(0);
    String hint = NearMiss.hint(value.text().replaceFirst("^requests\\.", ""), domain.values());
    List<String> known =
        domain.values().stream().filter(each -> !each.startsWith(Quota.LIMITS)).toList();
    if (hint.isEmpty() && !known.isEmpty()) {
      hint = "; there is " + Text.some(known, MOST_SHOWN);
    }
    return value.problem(domain.lack() + '"' + value.text() + '"' + hint);
  }
}
