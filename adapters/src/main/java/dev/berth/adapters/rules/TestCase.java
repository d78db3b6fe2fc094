package dev.berth.adapters.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.input.document.Document;
import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rules.RuleBook;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One case of a {@code NAME.test.yaml} file.
 *
 * @param library the library files that it switches on
 */
record TestCase(
    Path file, int line, String name, List<String> library, DataTables tables, Check check) {
  /** What a case tries. */
  interface Check {
    /** The lines that say how the book fails the case; none if it passes. */
    List<String> failures(RuleBook book);
  }

  /** Reads a file's cases. A case with a problem is reported, and left out. */
  static List<TestCase> read(Path path, DataTables tables, Problems problems) {
    List<TestCase> cases = new ArrayList<>();
    problems
        .attempt(() -> YamlFile.read(path))
        .ifPresent(file -> read(file, tables, cases, problems));
    return cases;
  }

  private static void read(
      YamlFile file, DataTables tables, List<TestCase> cases, Problems problems) {
    if (file.documents().isEmpty() || file.isList()) {
      problems.add(file.path(), 0, "has no cases: list them under a top-level key, cases");
      return;
    }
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
        Check check =
            each.key("manifest").present()
                ? new ManifestCheck(
                    KnownKeys.only(each, "name", "library", "data", "manifest", "expect"))
                : fleetCheck(
                    file.path(),
                    shared,
                    KnownKeys.only(
                        each,
                        "name",
                        "library",
                        "data",
                        "clusters",
                        "workloads",
                        "objects",
                        "files",
                        "rebalance",
                        "expect",
                        "manifest"));
        if (faults.isEmpty()) {
          cases.add(new TestCase(file.path(), line, name, library, data, check));
        }
        report(faults, file, line, problems);
      }
    }
  }

  private static Check fleetCheck(Path file, Field shared, Field own) {
    ArrayNode objects = Shorthand.JSON.createArrayNode();
    for (Field cluster : own.key("clusters").or(shared.key("clusters")).entries()) {
      objects.add(Shorthand.cluster(cluster));
    }
    for (Field workload : own.key("workloads").entries()) {
      objects.add(Shorthand.workload(workload, objects.size()));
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
    if (expected.isEmpty()) {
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
    return new FleetCheck(sources, goals, expected);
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
