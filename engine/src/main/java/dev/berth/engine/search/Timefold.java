package dev.berth.engine.search;

import ai.timefold.solver.core.api.solver.SolverConfigOverride;
import ai.timefold.solver.core.api.solver.SolverFactory;
import ai.timefold.solver.core.config.score.director.ScoreDirectorFactoryConfig;
import ai.timefold.solver.core.config.solver.SolverConfig;
import ai.timefold.solver.core.config.solver.monitoring.MonitoringConfig;
import ai.timefold.solver.core.config.solver.termination.TerminationConfig;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.plan.SolverConfigException;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.io.StringReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Timefold under one solver configuration. It takes a while to set up, so it is kept. */
public final class Timefold {
  private static final Map<String, CompletableFuture<Timefold>> BY_CONFIGURATION =
      new ConcurrentHashMap<>();

  private final SolverFactory<Batch> factory;
  private final TerminationConfig termination;

  private Timefold(String xml) {
    SolverConfig config =
        SolverConfig.createFromXmlReader(
                new StringReader(withNamespace(xml)), Timefold.class.getClassLoader())
            .withSolutionClass(Batch.class)
            // Solvers that run side by side would otherwise claim the same global meters.
            .withMonitoringConfig(new MonitoringConfig().withSolverMetricList(List.of()))
            .withEntityClasses(Choice.class)
            .withScoreDirectorFactory(
                new ScoreDirectorFactoryConfig()
                    .withConstraintProviderClass(BatchConstraints.class));
    termination =
        Objects.requireNonNullElseGet(config.getTerminationConfig(), TerminationConfig::new);
    factory = SolverFactory.create(config);
    // Some faults of a configuration show only when a solver is built from it.
    factory.buildSolver();
  }

  /**
   * Timefold checks a file against its schema only if it has the namespace, and else skips a
   * misspelt element.
   */
  private static String withNamespace(String xml) {
    return xml.contains("xmlns")
        ? xml
        : xml.replaceFirst("<solver\\b", "<solver xmlns=\"" + SolverConfig.XML_NAMESPACE + "\"");
  }

  /** Starts setting up on another thread, unless that has been done. */
  public static CompletableFuture<Timefold> prepare(SolverChoice choice) {
    return BY_CONFIGURATION.computeIfAbsent(
        choice.xml(), xml -> Background.supply("timefold-setup", () -> new Timefold(xml)));
  }

  /**
   * Waits until it is set up.
   *
   * @throws SolverConfigException if Timefold cannot use the configuration
   */
  public static Timefold of(SolverChoice choice) {
    try {
      return prepare(choice).join();
    } catch (CompletionException failure) {
      Throwable cause = failure;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new SolverConfigException(
          "the solver configuration " + choice.name() + " cannot be used: " + cause.getMessage(),
          failure);
    }
  }

  /** Runs the round, and leaves its best plan in the ledger. */
  void solve(Round round, Duration timeLeft) {
    Ledger ledger = round.setting().ledger();
    List<Choice> start = new ArrayList<>();
    round
        .items()
        .forEach(item -> start.add(new Choice(round, item, start.size(), ledger.layout(item))));
    List<Layout> before = start.stream().map(Choice::layout).toList();
    Map<Item, Layout> originals =
        start.stream().collect(Collectors.toMap(Choice::item, Choice::layout));
    TerminationConfig either =
        new TerminationConfig()
            .withSpentLimit(Duration.ofMillis(Math.max(1, timeLeft.toMillis() + 1)));
    if (termination.isConfigured()) {
      either.setTerminationConfigList(List.of(termination));
    }
    Batch best =
        factory
            .buildSolver(new SolverConfigOverride<Batch>().withTerminationConfig(either))
            .solve(new Batch(start));
    if (!best.feasible()
        || !adopt(ledger, round.items(), best.choices().stream().map(Choice::layout).toList(), true)
        || (round.goal() == Round.Goal.REFINE
            && !round.completeness().refines(ledger, originals))) {
      adopt(ledger, round.items(), before, false);
    }
  }

  /**
   * A configuration may use any moves, so the result passes the ledger's own checks on the way in.
   */
  private static boolean adopt(
      Ledger ledger, List<Item> items, List<Layout> layouts, boolean check) {

    for (int i = 0; i < items.size(); i++) {
      ledger.lift(items.get(i));
      ledger.land(items.get(i), layouts.get(i));
    }
    boolean valid = true;
    for (int i = 0; check && valid && i < items.size(); i++) {
      Item item = items.get(i);
      if (item.followsOpenClusters() && !item.groups().isEmpty() && layouts.get(i).placed()) {
        ledger.lift(item);
        valid = item.allows(layouts.get(i), ledger.groups().openTo(item));
        ledger.land(item, layouts.get(i));
      }
    }
    return valid;
  }
}
