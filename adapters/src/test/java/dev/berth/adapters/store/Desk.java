package dev.berth.adapters.store;

import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.loop.LoopOptions;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.loop.Store;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rules.RuleBook;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;

/** A store with its loop, a clock that moves when told, and objects to send. */
final class Desk implements AutoCloseable {
  final ObjectStore store;
  final SchedulingLoop loop;
  private final Path folder;
  private volatile Instant now;

  Desk(Path folder) {
    this(folder, RuleLoader.load(List.of(), List.of()), ObjectStore.HISTORY, store -> store);
  }

  Desk(Path folder, RuleBook rules, int history, Function<ObjectStore, Store> between) {
    this(folder, rules, history, between, Instant.parse("2026-01-01T00:00:00Z"));
  }

  private Desk(
      Path folder,
      RuleBook rules,
      int history,
      Function<ObjectStore, Store> between,
      Instant start) {
    this.folder = folder;
    now = start;
    Clock clock =
        new Clock() {
          @Override
          public ZoneId getZone() {
            return ZoneOffset.UTC;
          }

          @Override
          public Clock withZone(ZoneId zone) {
            return this;
          }

          @Override
          public Instant instant() {
            return now;
          }
        };
    store = new ObjectStore(folder, history);
    loop =
        new SchedulingLoop(
            between.apply(store),
            rules,
            new LoopOptions(
                PlanOptions.defaults(), LoopOptions.DEFAULT_WAIT, LoopOptions.DEFAULT_WAIT, clock));
    loop.start();
    store.feed(loop).join();
  }

  /** Closes this one, and opens its store again at the same time of day. */
  Desk restarted() {
    close();
    return new Desk(folder, loop.rules(), ObjectStore.HISTORY, same -> same, now);
  }

  void passMinutes(int minutes) {
    now = now.plus(Duration.ofMinutes(minutes));
  }

  Applied send(String yaml) {
    return store.apply(
        store
            .parse(
                List.of(
                    Source.of(
                        "test", new ByteArrayInputStream(yaml.getBytes(StandardCharsets.UTF_8)))))
            .objects(),
        false,
        any -> {});
  }

  List<Decision> apply(String yaml) {
    return send(yaml).decisions().join();
  }

  Status schedule(String name, int replicas) {
    return apply(binding(name, replicas, "1")).get(0).status();
  }

  void delete(String name) {
    store.delete(ObjectKey.of(new WorkloadId("ns", name)), "").decisions().join();
  }

  /** Once the loop has nothing left to look at. */
  Workload settled(String name) {
    do {
      loop.submit(List.of()).join();
    } while (loop.state().backlog() > 0);
    return loop.state().bindings().get(new WorkloadId("ns", name)).workload();
  }

  /** Reports the cluster's use, and gives the use that plans then see. */
  int report(int cpu) {
    apply(cluster(10, cpu));
    return (int) loop.state().clusters().get(0).used().amount("cpu");
  }

  /** A negative use is not reported. */
  static String cluster(int cpu, int used) {
    return """
        ---
        apiVersion: cluster.karmada.io/v1alpha1
        kind: Cluster
        metadata: {name: paris}
        status: {resourceSummary: {allocatable: {cpu: %d, pods: 10000}%s}}
        """
        .formatted(cpu, used < 0 ? "" : ", allocated: {cpu: " + used + ", pods: " + used + "}");
  }

  static String binding(String name, int replicas, String cpu) {
    return """
        ---
        apiVersion: work.karmada.io/v1alpha2
        kind: ResourceBinding
        metadata: {namespace: ns, name: %s}
        spec:
          resource: {apiVersion: apps/v1, kind: Deployment, namespace: ns, name: %s}
          replicas: %d
          replicaRequirements: {resourceRequest: {cpu: %s}}
          placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}
        """
        .formatted(name, name, replicas, cpu);
  }

  @Override
  public void close() {
    loop.close();
    store.close();
  }
}
