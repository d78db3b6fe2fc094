package dev.berth.api.overview;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.report.BindingName;
import dev.berth.api.service.Caller;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Team;
import dev.berth.engine.model.TeamUse;
import dev.berth.engine.verdict.QueueTurn;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Each team's guarantee, use, borrowing and queue. */
public record TeamList(List<TeamDocument> teams) {
  private static final int WAITERS_SHOWN = 3;

  record TeamDocument(
      String name,
      Resources guarantee,
      double weight,
      Resources used,
      Resources borrowed,
      double share,
      double recentShare,
      int running,
      int waiting,
      List<WaiterDocument> oldestWaiting) {}

  record WaiterDocument(
      @JsonUnwrapped BindingName binding, @Nullable Instant created, String cause) {}

  public static TeamList of(SchedulingLoop loop, Caller caller) {
    Map<String, List<FleetState.Entry>> queues =
        caller.bindings(loop.state()).stream()
            .filter(each -> TeamUse.waits(each.workload()))
            .collect(Collectors.groupingBy(each -> each.workload().team()));
    return new TeamList(
        loop.teams().stream()
            .filter(team -> caller.inTeam(team.name()))
            .map(team -> document(team, queues.getOrDefault(team.name(), List.of())))
            .toList());
  }

  private static TeamDocument document(Team team, List<FleetState.Entry> queue) {
    return new TeamDocument(
        team.name(),
        team.guarantee(),
        team.weight(),
        team.used(),
        team.borrowed(),
        rounded(team.share()),
        rounded(team.recentShare()),
        team.running(),
        team.waiting(),
        queue.stream()
            .sorted(Comparator.comparing(each -> QueueTurn.byAge(each.workload())))
            .limit(WAITERS_SHOWN)
            .map(
                each ->
                    new WaiterDocument(
                        BindingName.of(each.workload().id()),
                        each.workload().created(),
                        each.latest().cause()))
            .toList());
  }

  private static double rounded(double share) {
    return Math.round(share * 1e4) / 1e4;
  }
}
