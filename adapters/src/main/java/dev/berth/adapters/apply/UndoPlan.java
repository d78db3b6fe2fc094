package dev.berth.adapters.apply;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.saved.BindingDetails;
import dev.berth.adapters.saved.ObjectVersion;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** The way back from a plan. */
final class UndoPlan {
  private UndoPlan() {}

  /**
   * The waves reversed, without the bindings that would not stay where they were.
   *
   * @param objects as they are now
   * @param warnings is told of each binding that it leaves out
   */
  static SavedPlan of(
      SavedPlan whole,
      NextPassSimulation forecast,
      Function<ObjectKey, Optional<KubeObject>> objects,
      Consumer<String> warnings) {
    Map<WorkloadId, LayoutDifference> shifts = new HashMap<>();
    BindingMoves.of(whole.waves())
        .forEach((id, bindingMoves) -> shifts.put(id, bindingMoves.whole().reversed()));
    SortedMap<WorkloadId, String> lost =
        forecast.reversals(shifts, id -> whole.details(id).fromTerm());
    lost.forEach((id, why) -> warnings.accept(leftOut(id, why)));
    SavedPlan plan = whole.without(lost.keySet());
    List<Wave> waves = new ArrayList<>();
    for (Wave wave : plan.waves()) {
      if (!wave.moves().isEmpty()) {
        waves.add(0, new Wave(wave.moves().stream().map(UndoPlan::back).toList()));
      }
    }
    Set<WorkloadId> moved = plan.moved();
    Map<WorkloadId, BindingDetails> details = new TreeMap<>();
    for (WorkloadId id : moved) {
      BindingDetails own = plan.details(id);
      if (!(own.fromTerm() + own.toTerm()).isEmpty()) {
        details.put(id, new BindingDetails(own.toTerm(), own.fromTerm(), List.of()));
      }
    }
    List<ObjectVersion> versions = new ArrayList<>();
    for (ObjectVersion each : plan.objects()) {
      ObjectKey key = each.object();
      boolean moves = key.role() == ObjectKey.Role.BINDING && moved.contains(key.id());
      versions.add(objects.apply(key).map(now -> SavedPlan.version(now, moves)).orElse(each));
    }
    return new SavedPlan(
        Review.UNDO, plan.rules(), plan.solver(), plan.seed(), versions, waves, details, List.of());
  }

  static String leftOut(WorkloadId id, String why) {
    return "the undo plan leaves out " + id + ": " + why;
  }

  private static Move back(Move move) {
    return new Move(
        move.workload(), move.to(), move.from(), move.dip() || move.from().isEmpty(), Review.UNDO);
  }
}
