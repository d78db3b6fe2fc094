package dev.berth.api.http;

import static dev.berth.adapters.report.ListViews.mapped;

import dev.berth.adapters.apply.Rollout;
import dev.berth.adapters.report.PlacementDocument;
import dev.berth.api.app.DrillRequest;
import dev.berth.api.app.RebalanceRequest;
import dev.berth.api.http.Pages.ItemPage;
import dev.berth.api.service.Job;
import dev.berth.api.service.JobDocument;
import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.RolloutDocument;
import dev.berth.api.service.Rollouts;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Long work on the whole fleet. */
@Controller("/v1/jobs")
record JobController(Service service, Requests requests) {
  @Api(
      value = "Starts working out a rebalance. It moves nothing.",
      details = "The goals default to place-pending. It follows the stored WorkloadRebalancers.",
      access = Access.READ,
      body = RebalanceRequest.class,
      status = 202)
  @Post("/rebalance")
  CompletableFuture<HttpResponse<JobDocument>> rebalance(HttpRequest<?> request) {
    return requests.withBody(
        request,
        requests.workers(),
        body -> accepted(service.operations().rebalance(JobOrder.rebalance(body).checked())));
  }

  @Api(
      value = "Starts rehearsing the loss of clusters.",
      details = "By default it loses each cluster in turn, and recommends quotas.",
      access = Access.READ,
      body = DrillRequest.class,
      status = 202)
  @Post("/drill")
  CompletableFuture<HttpResponse<JobDocument>> drill(HttpRequest<?> request) {
    return requests.withBody(
        request,
        requests.workers(),
        body -> accepted(service.operations().drill(JobOrder.drill(body))));
  }

  static HttpResponse<JobDocument> accepted(Job job) {
    return HttpResponse.accepted().body(job.document()).header("Location", "/v1/jobs/" + job.id());
  }

  @Api(value = "Lists the jobs, oldest first, without their results.", access = Access.READ)
  @Get
  ItemPage<JobDocument> list() {
    return new ItemPage<>(mapped(service.operations().jobs(), job -> document(job, false)), null);
  }

  @Api(value = "Gives a job's progress and, once it is done, its result.", access = Access.READ)
  @Get("/{id}")
  @ExecuteOn(Requests.WORKERS)
  JsonBytes<JobDocument> get(String id) {
    return JsonBytes.of(document(find(id), true));
  }

  @Api(value = "Stops a job that is not over.", access = Access.WRITE)
  @Post("/{id}/cancel")
  JobDocument cancel(String id) {
    Job job = find(id);
    job.cancel();
    return job.document();
  }

  @Api(
      value =
          "Commits the moves of a rebalance, if they still hold. It answers 202 while a wave waits for room.",
      details =
          "It can be repeated, and cancels any other rollout that is under way. The job's "
              + "appliedWaves lists the waves that are done.",
      access = Access.WRITE,
      query = Parameter.WAVE,
      status = {200, 202})
  @Post("/{id}/apply")
  @ExecuteOn(Requests.WORKERS)
  HttpResponse<AppliedWaves> apply(HttpRequest<?> request, String id) {
    Rollouts.Reviewed reviewed =
        service.operations().reviewed(id).orElseThrow(() -> Refusal.notFound("job " + id));

    Rollouts.Outcome outcome = service.rollouts().apply(reviewed, Parameter.wave(request));
    Rollout progress = outcome.rollout().progress();
    boolean waits = progress.done() < Parameter.wave(request).orElse(progress.approved());
    AppliedWaves applied =
        new AppliedWaves(
            mapped(outcome.decisions(), PlacementDocument::of),
            RolloutDocument.of(outcome.rollout()));
    return HttpResponse.status(waits ? HttpStatus.ACCEPTED : HttpStatus.OK).body(applied);
  }

  record AppliedWaves(List<PlacementDocument> items, RolloutDocument rollout) {}

  private JobDocument document(Job job, boolean withResult) {
    int done =
        service.rollouts().register().find(job.id()).map(each -> each.progress().done()).orElse(0);
    return job.document(done, withResult);
  }

  private Job find(String id) {
    return service.operations().job(id).orElseThrow(() -> Refusal.notFound("job " + id));
  }
}
