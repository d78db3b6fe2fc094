package dev.berth.api.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.input.document.Document;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.store.Applied;
import dev.berth.api.app.DrillRequest;
import dev.berth.api.service.Caller;
import dev.berth.api.service.Job;
import dev.berth.api.service.Service;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.threads.Futures;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/**
 * The fleet of a running service. Each answer is the one that its routes give, within their limits.
 *
 * @param planner runs the solver for explanations and dry runs
 */
record ServedFleet(Service service, Executor planner, Caller caller) implements FleetView {
  @Override
  public JsonNode redact(JsonNode answer) {
    return service.redaction().tree(caller, answer);
  }

  @Override
  public String basis() {
    return "The latest decisions of the running service.";
  }

  @Override
  public List<Cluster> clusters() {
    return service.loop().state().clusters();
  }

  @Override
  public Decided decided() {
    return new Decided(
        caller.bindings(service.loop().state()).stream().map(FleetState.Entry::latest).toList(),
        service.rules().problems().stream()
            .filter(any -> caller.operator())
            .map(each -> "an edit of the rules was refused, and the earlier ones serve: " + each)
            .toList());
  }

  @Override
  public Explanation explain(Workload workload) {
    return Futures.await(service.explain(workload, planner));
  }

  @Override
  public Decided attempt(Source manifest) {
    KubeObjects.Parsed parsed = service.store().parse(List.of(manifest));
    Applied dryRun = service.apply(caller, parsed.objects(), true, any -> {});
    return new Decided(
        Futures.await(service.preview(dryRun, planner)),
        Stream.concat(parsed.warnings().stream(), dryRun.warnings().stream()).distinct().toList());
  }

  @Override
  public Document drill(DrillRequest request) {
    return resultOf(service.operations().drill(request));
  }

  @Override
  public Document rebalance(RebalanceOptions wanted) {
    return resultOf(service.operations().rebalance(wanted));
  }

  private static Document resultOf(Job job) {
    job.awaitEnd();
    Job.Result result =
        job.result()
            .orElseThrow(
                () ->
                    new ToolException(
                        job.error().isEmpty() ? "the job was cancelled" : job.error()));
    return new Document(result.document(), "GET /v1/jobs/" + job.id());
  }
}
