package dev.berth.api.service;

import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.rules.RuleCheck;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.adapters.rules.RuleTests;
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.app.WarmUp;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleException;
import dev.berth.engine.rules.RuleProblem;
import dev.berth.engine.threads.Futures;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What edited rules must pass before they serve: the check, their tests, and a run on the fleet.
 */
final class RuleValidation {
  /** How many of the fleet's workloads are also tried as if they were new. */
  private static final int NEWCOMERS = 200;

  private RuleValidation() {}

  /** Throws a {@link RuleException} or a {@link BadInputException} with what is wrong. */
  static RuleBook pass(RuleWatch.Sources sources, SchedulingLoop loop, ServedStore store) {
    RuleBook book =
        RuleLoader.load(sources.folders(), sources.library())
            .withModes(sources.modes())
            .following(loop.options().clock());
    RuleCheck.CheckResult check =
        RuleCheck.run(sources.folders(), sources.library(), Map.of(), book.now(), null);
    // A folder may be emptied on purpose.
    if (check.files() > 0 && !check.errors().isEmpty()) {
      throw new RuleException(check.errors());
    }
    test(sources);

    store.tryRules(book);
    Fleet fleet = Futures.await(loop.fleet());
    book.evaluate(fleet);
    int stride = 1 + fleet.workloads().size() / NEWCOMERS;
    List<Workload> newcomers =
        IntStream.iterate(0, at -> at < fleet.workloads().size(), at -> at + stride)
            .mapToObj(
                at ->
                    fleet.workloads().get(at).toBuilder()
                        .clusters(List.of())
                        .runningNeeds(null)
                        .placementChanged(true)
                        .build())
            .toList();
    book.evaluate(Fleet.of(fleet.clusters(), newcomers, fleet.quotas()));
    trySample(book);
    return book;
  }

  private static void test(RuleWatch.Sources sources) {
    RuleTests.TestRun report = RuleTests.run(sources.folders(), sources.library());
    List<RuleProblem> failures =
        report.results().stream()
            .filter(result -> !result.passed())
            .map(
                result ->
                    new RuleProblem(
                        result.file().toString(),
                        result.line(),
                        "",
                        "the case \""
                            + result.name()
                            + "\" fails:\n"
                            + String.join("\n", result.failure()).indent(4).stripTrailing()))
            .toList();
    if (!failures.isEmpty()) {
      throw new RuleException(failures);
    }
  }

  /**
   * So that a rule which never ends is caught on an empty fleet too. One that throws may only miss
   * its labels.
   */
  private static void trySample(RuleBook book) {
    try {
      book.evaluate(WarmUp.read(book).fleet());
    } catch (RuleException failed) {
      if (failed.getCause() == null) {
        throw failed;
      }
    }
  }
}
