package dev.berth.engine.search;

import ai.timefold.solver.core.config.constructionheuristic.ConstructionHeuristicPhaseConfig;
import ai.timefold.solver.core.config.heuristic.selector.move.MoveSelectorConfig;
import ai.timefold.solver.core.config.heuristic.selector.move.composite.UnionMoveSelectorConfig;
import ai.timefold.solver.core.config.heuristic.selector.move.factory.MoveIteratorFactoryConfig;
import ai.timefold.solver.core.config.localsearch.LocalSearchPhaseConfig;
import ai.timefold.solver.core.config.localsearch.decider.acceptor.AcceptorType;
import ai.timefold.solver.core.config.localsearch.decider.acceptor.LocalSearchAcceptorConfig;
import ai.timefold.solver.core.config.localsearch.decider.forager.LocalSearchForagerConfig;
import ai.timefold.solver.core.config.score.director.ScoreDirectorFactoryConfig;
import ai.timefold.solver.core.config.solver.SolverConfig;
import ai.timefold.solver.core.config.solver.monitoring.MonitoringConfig;
import ai.timefold.solver.core.config.util.ConfigUtils;
import java.io.StringReader;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A solver file's content, completed with Berth's model and constraints. */
final class SolverFile {
  private final SolverConfig config;

  /**
   * Reads it.
   *
   * @throws IllegalArgumentException if it has a part that would have no effect
   */
  SolverFile(String xml) {
    config =
        SolverConfig.createFromXmlReader(
            new StringReader(withNamespace(xml)), SolverFile.class.getClassLoader());
    refuse(config.getSolutionClass() != null, "solutionClass", "Berth supplies the model");
    refuse(config.getEntityClassList() != null, "entityClass", "Berth supplies the model");
    refuse(
        config.getScoreDirectorFactoryConfig() != null,
        "scoreDirectorFactory",
        "the rules supply the constraints");
    refuse(
        config.getMonitoringConfig() != null, "monitoring", "Timefold's meters are not exported");
    refuse(Boolean.TRUE.equals(config.getDaemon()), "daemon", "each round runs to its end");
    refuse(
        phases(config, ConstructionHeuristicPhaseConfig.class).findAny().isPresent(),
        "constructionHeuristic",
        "every round starts from a whole plan");
    config
        .withSolutionClass(Batch.class)
        .withEntityClasses(Choice.class)
        // Solvers that run side by side would otherwise claim the same global meters.
        .withMonitoringConfig(new MonitoringConfig().withSolverMetricList(List.of()))
        .withScoreDirectorFactory(
            new ScoreDirectorFactoryConfig().withConstraintProviderClass(BatchConstraints.class));
  }

  private static void refuse(boolean present, String element, String why) {
    if (present) {
      throw new IllegalArgumentException("remove <" + element + ">, since " + why);
    }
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

  SolverConfig config() {
    return config;
  }

  /** For a descent: Berth's moves alone, of which each that loses nothing is taken. */
  SolverConfig hillClimbing() {
    SolverConfig copy = config.copyConfig();
    copy.setTerminationConfig(null);
    return copy.withPhases(
        new LocalSearchPhaseConfig()
            .withMoveSelectorConfig(
                new MoveIteratorFactoryConfig().withMoveIteratorFactoryClass(Moves.class))
            .withAcceptorConfig(
                new LocalSearchAcceptorConfig()
                    .withAcceptorTypeList(List.of(AcceptorType.HILL_CLIMBING)))
            .withForagerConfig(new LocalSearchForagerConfig().withAcceptedCountLimit(1)));
  }

  /** What the first of Berth's own move selectors states. With none, nothing is tried twice. */
  Effort effort() {
    return selectors()
        .filter(SolverFile::own)
        .findFirst()
        .map(
            selector -> {
              Moves moves = new Moves();
              ConfigUtils.applyCustomProperties(
                  moves,
                  "moveIteratorFactoryClass",
                  ((MoveIteratorFactoryConfig) selector).getMoveIteratorFactoryCustomProperties(),
                  "moveIteratorFactoryCustomProperties");
              return moves.effort();
            })
        .orElse(new Effort(0, 0, 0));
  }

  /** Whether Timefold would have nothing to do where Berth has no move. */
  boolean ownMovesOnly() {
    return phases(config, Object.class).count() == 1
        && selectors().findAny().isPresent()
        && selectors().allMatch(SolverFile::own);
  }

  private Stream<MoveSelectorConfig<?>> selectors() {
    return phases(config, LocalSearchPhaseConfig.class)
        .flatMap(phase -> leaves(phase.getMoveSelectorConfig()));
  }

  private static Stream<MoveSelectorConfig<?>> leaves(@Nullable MoveSelectorConfig<?> selector) {
    return selector instanceof UnionMoveSelectorConfig union && union.getMoveSelectorList() != null
        ? union.getMoveSelectorList().stream().flatMap(SolverFile::leaves)
        : Stream.ofNullable(selector);
  }

  private static boolean own(MoveSelectorConfig<?> selector) {
    return selector instanceof MoveIteratorFactoryConfig factory
        && Moves.class.equals(factory.getMoveIteratorFactoryClass());
  }

  private static <T> Stream<T> phases(SolverConfig config, Class<T> kind) {
    return Stream.ofNullable(config.getPhaseConfigList())
        .flatMap(List::stream)
        .filter(kind::isInstance)
        .map(kind::cast);
  }
}
