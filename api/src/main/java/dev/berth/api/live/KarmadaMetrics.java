package dev.berth.api.live;

import dev.berth.adapters.kube.Election;
import dev.berth.adapters.live.LiveOptions;
import dev.berth.adapters.live.LiveStore;
import dev.berth.adapters.live.Meters;
import dev.berth.adapters.loop.Observer;
import dev.berth.api.service.Service;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** karmada-scheduler's metric names, so that its dashboards and alerts go on working. */
public final class KarmadaMetrics implements Meters, Observer {
  private static final String PREFIX = "karmada.scheduler.";

  /** karmada-scheduler's: from 1 ms, doubling. */
  private static final Duration[] BUCKETS =
      IntStream.range(0, 15).mapToObj(at -> Duration.ofMillis(1L << at)).toArray(Duration[]::new);

  private final MeterRegistry registry;
  private final List<Timer> ruling;
  private final Timer searching;

  private KarmadaMetrics(MeterRegistry registry) {
    this.registry = registry;
    // The rules do what Karmada's plugins do, and the search does the rest.
    ruling =
        List.of(
            timer("scheduling.algorithm.duration", "schedule_step", "Filter"),
            timer(
                "framework.extension.point.duration",
                "extension_point",
                "Filter",
                "result",
                "Success"),
            timer(
                "plugin.execution.duration",
                "plugin",
                "Rules",
                "extension_point",
                "Filter",
                "result",
                "Success"));
    searching = timer("scheduling.algorithm.duration", "schedule_step", "AssignReplicas");
    // From the start, so that a rate sees the first of each.
    for (boolean scheduled : List.of(true, false)) {
      for (boolean scaling : List.of(true, false)) {
        String[] tags = tags(scheduled, scaling);
        timer("e2e.scheduling.duration", tags);
        registry.counter(PREFIX + "schedule.attempts", tags);
      }
    }
    List.of("BindingAdd", "BindingUpdate", "ClusterChanged", "ScheduleAttemptFailure")
        .forEach(event -> registry.counter(PREFIX + "queue.incoming.bindings", "event", event));
  }

  /** Call it before the service starts. */
  public static void attach(Service service, LiveStore store, LiveOptions options) {
    MeterRegistry registry = service.metrics().registry();
    KarmadaMetrics metrics = new KarmadaMetrics(registry);
    store.measure(metrics);
    service.loop().observe(metrics);
    Election.Terms lease = options.election();
    Gauge.builder("leader.election.master.status", () -> store.leads() ? 1 : 0)
        .tag("name", lease == null ? options.schedulerName() : lease.name())
        .register(registry);
    String version = KarmadaMetrics.class.getPackage().getImplementationVersion();
    Gauge.builder("karmada.build.info", () -> 1)
        .tag("git_version", "berth-" + Objects.requireNonNullElse(version, "unpackaged"))
        .register(registry);
    Gauge.builder("workqueue.depth", service.loop().state()::backlog)
        .tag("name", "scheduler-queue")
        .register(registry);
    Gauge.builder("berth.differences", () -> store.differences().size())
        .description("Bindings on which a shadow differs from the scheduler in charge")
        .register(registry);
  }

  private Timer timer(String name, String... tags) {
    return Timer.builder(PREFIX + name)
        .tags(tags)
        .serviceLevelObjectives(BUCKETS)
        .register(registry);
  }

  private static String[] tags(boolean scheduled, boolean scaling) {
    return new String[] {
      "result", scheduled ? "scheduled" : "error",
      "schedule_type", scaling ? "ScaleSchedule" : "ReconcileSchedule"
    };
  }

  @Override
  public void queued(String event) {
    registry.counter(PREFIX + "queue.incoming.bindings", "event", event).increment();
  }

  @Override
  public void attempted(boolean scheduled, boolean scaling, Duration took) {
    registry.counter(PREFIX + "schedule.attempts", tags(scheduled, scaling)).increment();
    timer("e2e.scheduling.duration", tags(scheduled, scaling)).record(took);
  }

  @Override
  public void requested(String method, int code) {
    registry
        .counter(
            "rest.client.requests",
            "method",
            method,
            "code",
            code == 0 ? "<error>" : Integer.toString(code))
        .increment();
  }

  @Override
  public void planned(Duration rules, Duration search) {
    ruling.forEach(each -> each.record(rules));
    searching.record(search);
  }
}
