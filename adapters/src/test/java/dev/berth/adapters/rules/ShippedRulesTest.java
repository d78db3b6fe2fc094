package dev.berth.adapters.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.input.SnapshotReader;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleInfo;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ShippedRulesTest {
  private static final Path RULES = Path.of(System.getProperty("berth.project", ".."), "rules");

  @TestFactory
  Stream<DynamicTest> everyCasePassesAndEveryRuleFires() {
    RuleTests.TestRun report = RuleTests.run(List.of(RULES), List.of());

    assertThat(report.errors()).isEmpty();
    assertThat(report.unfired())
        .extracting(RuleInfo::name)
        .as("rules that no case fires")
        .isEmpty();
    return report.results().stream()
        .map(
            result ->
                DynamicTest.dynamicTest(
                    result.name(),
                    () ->
                        assertThat(String.join("\n", result.failure()))
                            .as("%s:%d", result.file(), result.line())
                            .isEmpty()));
  }

  /** No policy hides in Java: without a rule, some case beside it gets other clusters or status. */
  @TestFactory
  Stream<DynamicTest> aPlanChangesWhenACoreOrLibraryRuleIsTakenAway() {
    Problems problems = new Problems();
    RuleSources sources = RuleSources.readToTry(List.of(RULES), problems);
    RuleTests tests = new RuleTests(sources, List.of(), Map.of());
    List<TestCase> cases = tests.cases(Instant.now(), problems);
    List<RuleInfo> rules =
        RuleBook.compile(sources.withOwnLibrary(List.of()), DiskCache.standard()).rules();

    return rules.stream()
        .filter(rule -> !rule.onTemplates())
        .map(
            rule ->
                DynamicTest.dynamicTest(
                    rule.name(),
                    () -> {
                      Path beside =
                          Path.of(rule.file().path().replaceFirst("\\.drl$", ".test.yaml"));
                      assertThat(
                              cases.stream()
                                  .filter(test -> test.file().equals(beside))
                                  .anyMatch(
                                      test -> changes(test, tests.bookFor(test), rule.name())))
                          .as("a case in %s is planned differently without %s", beside, rule.name())
                          .isTrue();
                    }));
  }

  private static boolean changes(TestCase test, RuleBook book, String rule) {
    return test.check() instanceof FleetCheck check
        && !(outcomes(plan(check, book)).equals(outcomes(plan(check, book.without(rule))))
            && forOperations(check, book).equals(forOperations(check, book.without(rule))));
  }

  private static FleetCheck.PlannedCase plan(FleetCheck check, RuleBook book) {
    return check.outcome(SnapshotReader.read(check.sources(), () -> book).fleet(), book);
  }

  /** The verdicts that only a failover, an onboarding or unstick acts on. */
  private static Set<Verdict> forOperations(FleetCheck check, RuleBook book) {
    Fleet fleet = SnapshotReader.read(check.sources(), () -> book).fleet();
    Rulings rulings = book.evaluate(fleet);
    return fleet.workloads().stream()
        .flatMap(workload -> rulings.binding(workload).stream())
        .filter(
            verdict ->
                verdict instanceof Verdict.Evict
                    || verdict instanceof Verdict.After
                    || verdict instanceof Verdict.Stuck)
        .collect(Collectors.toSet());
  }

  private static List<Object> outcomes(FleetCheck.PlannedCase outcome) {
    return List.of(
        outcome.plan().decisions().stream().map(ExplanationReport::outcome).toList(),
        outcome.plan().decisions().stream().map(each -> each.consequences()).toList(),
        outcome.waves().stream()
            .flatMap(wave -> wave.moves().stream())
            .filter(move -> move.dip())
            .map(move -> move.workload())
            .toList());
  }
}
