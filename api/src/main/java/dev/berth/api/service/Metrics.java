package dev.berth.api.service;

import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.loop.Observer;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.loop.StoreException;
import dev.berth.adapters.report.Names;
import dev.berth.engine.plan.Advisory;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.rules.RuleException;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The service's meters. No label holds a user's text but a rule's or a team's name, and their
 * number is bounded.
 */
public final class Metrics implements Observer {
  private static final Duration[] BUCKETS =
      IntStream.of(1, 2, 5, 10, 20, 50, 100, 250, 500, 1000, 5000, 30_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Timer planning =
      timer("berth.batch.planning", "Rules, solver and verifier for one batch").register(registry);
  private final Timer committing =
      timer("berth.batch.commit", "Making one batch durable").register(registry);
  private final DistributionSummary sizes =
      DistributionSummary.builder("berth.batch.size")
          .description("Bindings in one batch")
          .serviceLevelObjectives(1, 4, 16, 64, 256, 1024)
          .register(registry);

  private final MultiGauge advised =
      MultiGauge.builder("berth.advisories")
          .description("Bindings that break a soft or warning rule")
          .register(registry);
  private final MultiGauge breaches =
      MultiGauge.builder("berth.advisory.size")
          .description("The sum of their breaches")
          .register(registry);
  private final FleetState state;

  private final TeamMetrics teams;

  Metrics(SchedulingLoop loop, RuleWatch rules) {
    teams = new TeamMetrics(loop, registry);
    loop.observe(teams);
    state = loop.state();
    gauge("berth.clusters", "Clusters", () -> state.clusters().size());
    gauge("berth.bindings", "Bindings", () -> state.bindings().size());
    gauge("berth.bindings.waiting", "Bindings that are pending or partial", state::waiting);
    gauge("berth.backlog", "Bindings that are yet to be looked at", state::backlog);
    gauge(
        "berth.rules.stale",
        "1 while the last edit of the rules is refused",
        () -> rules.problems().isEmpty() ? 0 : 1);
    FunctionCounter.builder("berth.rule.reloads", rules, RuleWatch::swaps)
        .tag("result", "swapped")
        .register(registry);
    FunctionCounter.builder("berth.rule.reloads", rules, RuleWatch::refusals)
        .tag("result", "refused")
        .register(registry);
    Stream.of(
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
  }

  private void gauge(String name, String description, Supplier<Number> value) {
    Gauge.builder(name, value).description(description).register(registry);
  }

  private static Timer.Builder timer(String name, String description) {
    return Timer.builder(name).description(description).serviceLevelObjectives(BUCKETS);
  }

  /** For further meters. */
  public MeterRegistry registry() {
    return registry;
  }

  /** In Prometheus's text format. */
  public synchronized String scrape() {
    Map<Tags, DoubleSummaryStatistics> byRule =
        state.bindings().values().stream()
            .map(FleetState.Entry::decision)
            .filter(Objects::nonNull)
            .flatMap(decision -> decision.advisories().stream())
            .collect(
                Collectors.groupingBy(
                    each ->
                        Tags.of(
                            "rule",
                            each.rule(),
                            "enforcement",
                            each.enforcement().word(),
                            "unit",
                            each.unit()),
                    Collectors.summarizingDouble(Advisory::size)));
    advised.register(rows(byRule, DoubleSummaryStatistics::getCount), true);
    breaches.register(rows(byRule, DoubleSummaryStatistics::getSum), true);
    teams.refresh();
    return registry.scrape();
  }

  private static List<MultiGauge.Row<?>> rows(
      Map<Tags, DoubleSummaryStatistics> byRule, Function<DoubleSummaryStatistics, Number> figure) {
    return byRule.entrySet().stream()
        .<MultiGauge.Row<?>>map(
            each -> MultiGauge.Row.of(each.getKey(), figure.apply(each.getValue())))
        .toList();
  }

  /** Notes an answer. The route is a template, such as {@code GET /v1/jobs/{id}}. */
  public void answered(String route, int status, Duration took) {
    timer("berth.http.requests", "Requests")
        .tags("route", route, "status", Integer.toString(status))
        .register(registry)
        .record(took);
  }

  @Override
  public void committed(List<Decision> news, int batch, Duration planned, Duration committed) {
    sizes.record(batch);
    planning.record(planned);
    committing.record(committed);
    news.stream()
        .collect(Collectors.groupingBy(Decision::status, Collectors.counting()))
        .forEach(
            (status, count) ->
                registry
                    .counter("berth.decisions", "status", Names.of(status))
                    .increment(count.doubleValue()));
    news.stream()
        .map(Decision::causeType)
        .filter(cause -> cause != Cause.NONE)
        .forEach(
            cause ->
                registry
                    .counter(
                        "berth.decision.causes", "cause", cause.name().toLowerCase(Locale.ROOT))
                    .increment());
  }

  @Override
  public void failed(RuntimeException failure) {
    String cause =
        failure instanceof RuleException
            ? "rule"
            : failure instanceof StoreException ? "store" : "planner";
    registry.counter("berth.batch.failures", "cause", cause).increment();
  }

  void close() {
    registry.close();
  }
}
