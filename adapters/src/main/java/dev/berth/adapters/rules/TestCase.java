package dev.berth.adapters.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.input.document.Document;
import dev.berth.engine.model.TimeText;
import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rules.RuleBook;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One case of a {@code NAME.test.yaml} file.
 *
 * @param library the library files that it switches on
 * @param now the time that the rules are told
 */
record TestCase(
    Path file,
    int line,
    String name,
    List<String> library,
    DataTables tables,
    Instant now,
    Check check) {
  /** What a case tries. */
  interface Check {
    /** The lines that say how the book fails the case; none if it passes. */
    List<String> failures(RuleBook book);
  }

  /**
   * Reads a file's cases. A case with a problem is reported, and left out.
   *
   * @param present the time of those that set none
   */
  static List<TestCase> read(Path path, DataTables tables, Instant present, Problems problems) {
    YamlFile file = problems.attempt(() -> YamlFile.read(path)).orElse(null);
    if (file == null) {
      return List.of();
    }
    if (file.documents().isEmpty() || file.documents().get(0).tree() instanceof List) {
      problems.add(path, 0, "has no cases: list them under a top-level key, cases");
      return List.of();
    }
    List<TestCase> cases = new ArrayList<>();
    List<String> lines = file.text().lines().toList();
    Set<String> names = new HashSet<>();
    for (Document document : file.documents()) {
      List<Fault> faults = new ArrayList<>();
      Field shared =
          KnownKeys.only(
              Field.root(document.tree(), faults::add),
              "library",
              "data",
              "clusters",
              "objects",
              "files",
              "now",
              "cases");
      List<Field> written = shared.key("cases").items();
      if (written.isEmpty() && faults.isEmpty()) {
        shared.key("cases").reject("must list at least one case");
      }
      report(faults, file, document.line(), problems);
      int line = Math.max(1, document.line());
      for (Field each : written) {
        String name = each.key("name").required().text();
        line = lineOf(name, lines, line);
        if (!name.isEmpty() && !names.add(name)) {
          each.key("name").reject("is also the name of an earlier case");
        }
        List<String> library =
            Stream.of(shared, each)
                .flatMap(level -> KnownKeys.oneOrMany(level.key("library")).stream())
                .map(Field::text)
                .distinct()
                .sorted()
                .toList();
        DataTables data = tables.with(shared.key("data")).with(each.key("data"));
        Instant now =
            KnownKeys.parsed(
                each.key("now"),
                TimeText::instant,
                KnownKeys.parsed(shared.key("now"), TimeText::instant, present));
        Check check =
            each.key("manifest").present()
                ? new ManifestCheck(each)
                : fleetCheck(path, now, shared, each);
        if (faults.isEmpty()) {
          cases.add(new TestCase(path, line, name, library, data, now, check));
        }
        report(faults, file, line, problems);
      }
    }
    return cases;
  }

  private static Check fleetCheck(Path file, Instant now, Field shared, Field own) {
    KnownKeys.only(
        own,
        "name",
        "library",
        "data",
        "clusters",
        "workloads",
        "objects",
        "files",
        "rebalance",
        "now",
        "cost",
        "expect",
        "manifest");
    ArrayNode objects = Shorthand.JSON.createArrayNode();
    for (Field cluster : own.key("clusters").or(shared.key("clusters")).entries()) {
      objects.add(Shorthand.cluster(cluster));
    }
    List<Field> workloads = own.key("workloads").entries();
    // Those with no age are a second apart, in the order written, and the last is new.
    Instant created = now.minusSeconds(workloads.size());
    for (Field workload : workloads) {
      created = created.plusSeconds(1);
      Duration age =
          KnownKeys.parsed(workload.key("age"), TimeText::duration, Duration.between(created, now));
      objects.add(Shorthand.workload(workload, now.minus(age)));
    }
    List<Source> sources = new ArrayList<>();
    for (Field level : List.of(shared, own)) {
      level
          .key("objects")
          .items()
          .forEach(object -> objects.add(Shorthand.JSON.<JsonNode>valueToTree(object.value())));
      KnownKeys.oneOrMany(level.key("files"))
          .forEach(path -> sources.add(Source.of(file.resolveSibling(path.text()).normalize())));
    }
    sources.add(Source.of("the case", objects));
    List<Expectation> expected =
        own.key("expect").entries().stream().map(Expectation::new).toList();
    OptionalDouble cost =
        own.key("cost").present()
            ? OptionalDouble.of(own.key("cost").required().number(0))
            : OptionalDouble.empty();
    if (expected.isEmpty() && cost.isEmpty()) {
      own.key("expect").reject("must name at least one workload");
    }
    List<Goal> goals = new ArrayList<>();
    for (Field goal : KnownKeys.oneOrMany(own.key("rebalance"))) {
      try {
        goals.add(Goal.parse(goal.text()));
      } catch (BadOperationException unknown) {
        goal.reject("is wrong: " + unknown.getMessage());
      }
    }
    return new FleetCheck(sources, goals, expected, cost);
  }

  private static void report(List<Fault> faults, YamlFile file, int line, Problems problems) {
    faults.forEach(
        fault -> problems.add(file.path(), line, (fault.field() + " " + fault.message()).strip()));
    faults.clear();
  }

  /** The parsed tree keeps no lines, so the case is found by its name. */
  private static int lineOf(String name, List<String> lines, int from) {
    for (int line = from; line <= lines.size(); line++) {
      String text = lines.get(line - 1);
      if (text.contains(name)
          && text.matches(
              "[\\s{-]*\"?name\"?\\s*:\\s*[\"']?" + Pattern.quote(name) + "[\"']?\\s*([,}#].*)?")) {
        return line;
      }
    }
    return from;
  }
}
