package dev.berth.api.mcp;

import dev.berth.adapters.failover.DrillDocument;
import dev.berth.adapters.input.Amendment;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.input.document.Document;
import dev.berth.adapters.report.OperationDocument;
import dev.berth.adapters.report.PlanTable;
import dev.berth.api.app.DrillRequest;
import dev.berth.api.app.Planning;
import dev.berth.api.app.Rebalancing;
import dev.berth.engine.failover.DrillReport;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.threads.Futures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A fleet that was read from files. Each answer is the one that the command line gives. */
final class FileFleet implements FleetView {
  /** One search at a time, since each may hold a whole fleet's plan. */
  private final Executor solver = Executors.newSingleThreadExecutor(Futures.daemons("plan"));

  /** The last drill or rebalance, by what was asked. Only the solver's thread uses it. */
  private final Map<Object, Document> latest = new HashMap<>();

  private final Snapshot snapshot;
  private final RuleBook rules;
  private final PlanOptions options;
  private final Planning planning;
  private final CompletableFuture<Plan> plan;

  /** Plans in the background, so that a client's handshake need not wait. */
  FileFleet(Snapshot snapshot, RuleBook rules, PlanOptions options) {
    this.snapshot = snapshot;
    this.rules = rules;
    this.options = options;
    Planning prepared = Planning.of(snapshot, rules, options.solver());
    planning = prepared;
    plan = CompletableFuture.supplyAsync(() -> prepared.plan(options), solver);
  }

  private <T> T solve(Supplier<T> search) {
    return Futures.await(CompletableFuture.supplyAsync(search, solver));
  }

  @Override
  public String basis() {
    return "A plan of the files that were read at the start. Nothing has been applied.";
  }

  @Override
  public List<Cluster> clusters() {
    return Futures.await(plan).clusters().stream()
        .map(use -> use.cluster().toBuilder().used(use.after()).build())
        .toList();
  }

  @Override
  public Decided decided() {
    Plan made = Futures.await(plan);
    return new Decided(made.decisions(), withCaveats(made, made.warnings()));
  }

  private static List<String> withCaveats(Plan made, List<String> warnings) {
    return Stream.concat(PlanTable.caveats(made).stream(), warnings.stream()).toList();
  }

  @Override
  public Explanation explain(Workload workload) {
    return planning.explain(Futures.await(plan), workload);
  }

  /** All is planned jointly again, so the manifest may also cost another binding its place. */
  @Override
  public Decided attempt(Source manifest) {
    Amendment amendment = solve(() -> Amendment.of(snapshot, manifest, () -> rules));
    Plan tried =
        solve(() -> Planning.of(amendment.snapshot(), rules, options.solver()).plan(options));
    Map<WorkloadId, Status> others = new HashMap<>();
    decided().decisions().forEach(each -> others.put(each.workload().id(), each.status()));
    amendment.workloads().forEach(each -> others.remove(each.id()));
    Stream<Decision> own =
        tried.decisions().stream().filter(each -> !others.containsKey(each.workload().id()));
    Stream<Decision> affected =
        tried.decisions().stream()
            .filter(
                each -> others.getOrDefault(each.workload().id(), each.status()) != each.status());
    return new Decided(
        Stream.concat(own, affected).toList(), withCaveats(tried, amendment.warnings()));
  }

  @Override
  public Document drill(DrillRequest request) {
    return remembered(
        request,
        () -> {
          DrillReport report = request.run(snapshot, rules, options);
          return new Document(DrillDocument.of(report), "berth drill -o json");
        });
  }

  @Override
  public Document rebalance(RebalanceOptions wanted) {
    return remembered(
        wanted,
        () -> {
          Operation operation = Rebalancing.run(wanted, snapshot, rules, options).operation();
          return new Document(OperationDocument.of(operation), "berth rebalance -o json");
        });
  }

  /** The next page, or a call that is repeated after a client's time-out, needs no new search. */
  private Document remembered(Object question, Supplier<Document> search) {
    return solve(
        () -> {
          latest.keySet().removeIf(earlier -> !earlier.equals(question));
          return latest.computeIfAbsent(question, first -> search.get());
        });
  }
}
