package dev.berth.engine.constraint;

import ai.timefold.solver.core.api.domain.entity.PlanningEntity;
import ai.timefold.solver.core.api.domain.solution.PlanningEntityCollectionProperty;
import ai.timefold.solver.core.api.domain.solution.PlanningScore;
import ai.timefold.solver.core.api.domain.solution.PlanningSolution;
import ai.timefold.solver.core.api.domain.valuerange.ValueRangeProvider;
import ai.timefold.solver.core.api.domain.variable.PlanningVariable;
import ai.timefold.solver.core.api.score.buildin.simplelong.SimpleLongScore;
import ai.timefold.solver.core.api.score.stream.Constraint;
import ai.timefold.solver.core.api.score.stream.ConstraintFactory;
import ai.timefold.solver.core.api.score.stream.ConstraintProvider;
import ai.timefold.solver.core.api.solver.SolutionManager;
import ai.timefold.solver.core.api.solver.SolverFactory;
import ai.timefold.solver.core.config.solver.SolverConfig;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Timefold's score analysis of the catalogue alone, without the search or the ledger's filter. */
public final class ScoreAnalyser implements ConstraintProvider {
  /** One binding. */
  @PlanningEntity
  public static final class Entity implements Assignment {
    private final Item item;
    private final ResidualCapacity residual;
    @PlanningVariable private Layout layout;

    Entity(Item item, Layout layout, ResidualCapacity residual) {
      this.item = item;
      this.layout = layout;
      this.residual = residual;
    }

    @ValueRangeProvider
    public List<Layout> getLayouts() {
      return List.of(layout);
    }

    @Override
    public Item item() {
      return item;
    }

    @Override
    public Layout layout() {
      return layout;
    }

    @Override
    public ResidualCapacity residualCapacity() {
      return residual;
    }
  }

  /** The bindings that are scored. */
  @PlanningSolution
  public static final class Entities {
    @PlanningEntityCollectionProperty List<Entity> entities = List.of();
    @PlanningScore @Nullable SimpleLongScore score;
  }

  private static final SolutionManager<Entities, SimpleLongScore> MANAGER =
      SolutionManager.create(
          SolverFactory.<Entities>create(
              new SolverConfig()
                  .withSolutionClass(Entities.class)
                  .withEntityClasses(Entity.class)
                  .withConstraintProviderClass(ScoreAnalyser.class)));

  @Override
  public Constraint[] defineConstraints(ConstraintFactory factory) {
    return Catalogue.streams(factory, SimpleLongScore.ONE).toArray(Constraint[]::new);
  }

  /**
   * The breaches of each broken constraint, with these items as entities and all others outside.
   */
  static Map<String, List<Breach>> breaches(Ledger ledger, List<Item> items) {
    ResidualCapacity residual = new ResidualCapacity(ledger, items);
    Entities solution = new Entities();
    solution.entities =
        items.stream().map(item -> new Entity(item, ledger.layout(item), residual)).toList();
    Map<String, List<Breach>> breaches = new TreeMap<>();
    for (var constraint : MANAGER.analyze(solution).constraintAnalyses()) {
      for (var match : Objects.requireNonNull(constraint.matches())) {
        breaches
            .computeIfAbsent(constraint.constraintName(), first -> new ArrayList<>())
            .add((Breach) match.justification());
      }
    }
    return breaches;
  }
}
