package dev.berth.api.service;

import dev.berth.adapters.loop.Change;
import dev.berth.adapters.loop.Observer;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Team;
import dev.berth.engine.model.TeamUse;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Waits, use and share by team. Anyone can name a team, so only so many get meters. */
final class TeamMetrics implements Observer {
  /** Beside those that have terms. */
  private static final int MOST_TEAMS = 200;

  private static final Duration[] WAITS =
      IntStream.of(1, 10, 60, 300, 900, 3600, 14_400, 86_400)
          .mapToObj(Duration::ofSeconds)
          .toArray(Duration[]::new);

  private final SchedulingLoop loop;
  private final MeterRegistry registry;
  private final Set<String> others = ConcurrentHashMap.newKeySet();
  private final Map<WorkloadId, Instant> preempted = new HashMap<>();
  private final Map<MultiGauge, Function<Team, Stream<MultiGauge.Row<?>>>> gauges =
      new LinkedHashMap<>();

  TeamMetrics(SchedulingLoop loop, MeterRegistry registry) {
    this.loop = loop;
    this.registry = registry;
    byResource("guarantee", "What the team is guaranteed", Team::guarantee);
    byResource("used", "What its running work requests", Team::used);
    byResource("borrowed", "Its use beyond the guarantee", Team::borrowed);
    byTeam("share", "Its part of its dominant resource", Team::share);
    byTeam("recent.share", "The same for its recent use", Team::recentShare);
    byTeam("running", "Its workloads that run", Team::running);
    byTeam("waiting", "Its workloads that have yet to start", Team::waiting);
  }

  private void byTeam(String name, String description, Function<Team, Number> value) {
    gauges.put(
        gauge(name, description),
        team -> Stream.of(MultiGauge.Row.of(Tags.of("team", team.name()), value.apply(team))));
  }

  /** Of the resources that the fleet has, since a workload may ask for any name. */
  private void byResource(String name, String description, Function<Team, Resources> amounts) {
    gauges.put(
        gauge(name, description),
        team -> {
          Resources own = amounts.apply(team);
          return own.names().stream()
              .filter(
                  resource ->
                      team.guarantee().has(resource)
                          || loop.state().clusters().stream()
                              .anyMatch(each -> each.allocatable().has(resource)))
              .map(
                  resource ->
                      MultiGauge.Row.of(
                          Tags.of("team", team.name(), "resource", resource),
                          own.amount(resource)));
        });
  }

  private MultiGauge gauge(String name, String description) {
    return MultiGauge.builder("berth.team." + name).description(description).register(registry);
  }

  /** Brings the gauges up to date, before a scrape. */
  void refresh() {
    List<Team> teams = loop.teams().stream().filter(each -> metered(each.name())).toList();
    gauges.forEach((gauge, rows) -> gauge.register(teams.stream().flatMap(rows).toList(), true));
  }

  private boolean metered(String team) {
    return loop.rules().teams().containsKey(team)
        || others.contains(team)
        || (others.size() < MOST_TEAMS && others.add(team));
  }

  @Override
  public void changed(Change change) {
    if (change instanceof Change.BindingRemoved removed) {
      preempted.remove(removed.id());
    }
  }

  @Override
  public void committed(List<Decision> news, int batch, Duration planning, Duration committing) {
    Instant now = loop.options().clock().instant();
    for (Decision decision : news) {
      Workload workload = decision.workload();
      if (!decision.changed() || !metered(workload.team())) {
        continue;
      }
      if (decision.causeType() == Cause.PREEMPTED) {
        preempted.put(workload.id(), now);
        registry.counter("berth.team.preemptions", "team", workload.team()).increment();
      } else if (TeamUse.waits(workload)) {
        Instant stopped = preempted.remove(workload.id());
        Instant since = stopped == null ? workload.created() : stopped;
        Timer.builder("berth.team.wait")
            .description("From a workload's creation, or its preemption, until it is placed")
            .serviceLevelObjectives(WAITS)
            .tag("team", workload.team())
            .register(registry)
            .record(
                since == null || since.isAfter(now) ? Duration.ZERO : Duration.between(since, now));
      }
    }
  }
}
