package dev.berth.adapters.rules;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Resources;
import dev.berth.engine.needs.Dependency;
import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.NeedsVerdicts;
import dev.berth.engine.needs.Template;
import dev.berth.engine.rules.RuleBook;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Has the rules read one manifest, and holds what they say it needs to what is expected. */
final class ManifestCheck implements TestCase.Check {
  private final Map<String, Object> manifest = new LinkedHashMap<>();

  /** Both sides are put into the same words, by field, and the words are compared. */
  private final Map<String, String> expected = new LinkedHashMap<>();

  private final String refusal;

  ManifestCheck(Field written) {
    KnownKeys.only(written, "name", "library", "data", "manifest", "expect");
    written.key("manifest").entries().stream()
        .filter(Field::present)
        .forEach(entry -> manifest.put(entry.name(), Objects.requireNonNull(entry.value())));
    written.at("manifest.apiVersion").required();
    written.at("manifest.kind").required();
    Field expect =
        KnownKeys.only(
            written.key("expect"), "replicas", "requests", "components", "dependencies", "refused");
    expectPods("", expect);
    if (expect.key("components").present()) {
      List<Field> components = expect.key("components").entries();
      expected.put("components", sorted(components.stream().map(Field::name)));
      components.forEach(
          each ->
              expectPods(
                  "components." + each.name() + ".", KnownKeys.only(each, "replicas", "requests")));
    }
    if (expect.key("dependencies").present()) {
      expected.put("dependencies", sorted(expect.key("dependencies").texts().stream()));
    }
    refusal = expect.key("refused").text();
    if (expected.isEmpty() && refusal.isEmpty()) {
      expect.reject("must expect something, such as replicas or requests");
    }
  }

  @Override
  public List<String> failures(RuleBook book) {
    Template template = new Template(manifest);
    NeedsVerdicts verdicts = new NeedsVerdicts();
    book.interpret(List.of(template), verdicts);
    Map<String, String> actual = describe(verdicts, template);
    List<String> failures = new ArrayList<>();
    String faults =
        template.faults().stream()
            .filter(Fault::fatal)
            .map(fault -> fault.field() + " " + fault.message())
            .collect(Collectors.joining("; "));
    if (refusal.isEmpty() ? !faults.isEmpty() : !faults.contains(refusal)) {
      failures.addAll(
          Mismatch.lines(
              template.toString(),
              refusal.isEmpty() ? "accepted" : "refused with \"" + refusal + "\"",
              faults.isEmpty() ? "accepted" : "refused: " + faults));
    }
    expected.forEach(
        (field, wanted) -> {
          String found = actual.getOrDefault(field, "no rule gives it any");
          if (!found.equals(wanted)) {
            failures.addAll(Mismatch.lines(template + ", " + field, wanted, found));
          }
        });
    return failures;
  }

  private void expectPods(String prefix, Field pods) {
    if (pods.key("replicas").present()) {
      expected.put(prefix + "replicas", Integer.toString(pods.key("replicas").count(0)));
    }
    if (pods.key("requests").present()) {
      expected.put(prefix + "requests", describe(pods.key("requests").resources()));
    }
  }

  private static Map<String, String> describe(NeedsVerdicts verdicts, Template template) {
    Map<String, String> actual = new HashMap<>();
    if (verdicts.knows(template)) {
      Needs needs = verdicts.of(template);
      Requirements each = Objects.requireNonNullElse(needs.requirements(), Requirements.NONE);
      describePods("", needs.replicas(), each, actual);
      actual.put("components", sorted(needs.components().stream().map(Component::name)));
      for (Component part : needs.components()) {
        describePods(
            "components." + part.name() + ".", part.replicas(), part.requirements(), actual);
      }
    }
    actual.put(
        "dependencies",
        sorted(verdicts.dependenciesOf(template).stream().map(ManifestCheck::describe)));
    return actual;
  }

  private static void describePods(
      String prefix, int replicas, Requirements each, Map<String, String> actual) {
    actual.put(prefix + "replicas", Integer.toString(replicas));
    actual.put(prefix + "requests", describe(each.requests()));
  }

  private static String describe(Dependency dependency) {
    String labels =
        dependency.selector().matchLabels().entrySet().stream()
            .map(Object::toString)
            .collect(Collectors.joining(","));
    return dependency.type().kind()
        + "/"
        + (dependency.name().isEmpty() ? labels : dependency.name());
  }

  /** Equal amounts read the same, however they were spelt. */
  private static String describe(Resources requests) {
    UnaryOperator<String> entry =
        name -> name + "=" + Quantity.of(requests.quantity(name).value(), !name.equals("cpu"));
    return sorted(requests.names().stream().map(entry));
  }

  private static String sorted(Stream<String> items) {
    return items.sorted().collect(Collectors.joining(", ", "[", "]"));
  }
}
