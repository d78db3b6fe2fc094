package dev.berth.api.http;

import dev.berth.adapters.binding.BindingsWriter;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.report.KubeList;
import dev.berth.adapters.report.PlanDocument;
import dev.berth.adapters.report.Syntax;
import dev.berth.api.app.Planning;
import dev.berth.api.service.AnyOf;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rules.RuleBook;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;

/** Plans a request's body under the server's rules. It stores nothing. */
@Controller
record PlanController(Service service, Requests requests) {
  @Api(
      value = "Plans the objects of the body by themselves, as berth plan does.",
      details = "It stops if its client closes the connection.",
      access = Access.READ,
      query = {Parameter.SOLVER, Parameter.OUTPUT},
      body = Object.class)
  @AnyOf({PlanDocument.class, KubeList.class})
  @Post("/v1/plan")
  CompletableFuture<HttpResponse<byte[]>> plan(HttpRequest<?> request) {
    String solver = Parameter.SOLVER.in(request);
    PlanOptions defaults =
        service.loop().options().plan().withProgress(Requests.whileConnected(request));
    PlanOptions options =
        solver.isEmpty() ? defaults : defaults.withSolver(SolverChoice.named(solver));
    boolean bindings = Parameter.OUTPUT.in(request).equals("bindings");
    return requests.withBody(
        request,
        requests.bodyPlanners(),
        body ->
            HttpResponse.ok(planIfWanted(body, options, bindings))
                .contentType(MediaType.APPLICATION_JSON_TYPE));
  }

  private byte[] planIfWanted(byte[] body, PlanOptions options, boolean bindings) {
    try {
      if (!options.progress().abandoned()) {
        return plan(body, options, bindings);
      }
    } catch (RuntimeException failure) {
      if (!options.progress().abandoned()) {
        throw failure;
      }
    }
    throw new Refusal(HttpStatus.REQUEST_TIMEOUT, "the client has gone");
  }

  private byte[] plan(byte[] body, PlanOptions options, boolean bindings) {
    RuleBook rules = service.loop().rules();
    Snapshot snapshot = SnapshotReader.read(requests.sources(body), () -> rules);
    Plan plan = Planning.of(snapshot, rules, options.solver()).plan(options);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      if (bindings) {
        BindingsWriter.write(snapshot, plan, out);
      } else {
        Syntax.JSON.write(PlanDocument.of(plan), out);
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return out.toByteArray();
  }
}
