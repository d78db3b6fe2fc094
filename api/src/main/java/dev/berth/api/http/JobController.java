package dev.berth.api.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.adapters.apply.Rollout;
import dev.berth.api.service.Job;
import dev.berth.api.service.Json;
import dev.berth.api.service.Rollouts;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Long work on the whole fleet. */
@Controller("/v1/jobs")
final class JobController {
  private final Service service;
  private final Requests requests;

  JobController(Service service, Requests requests) {
    this.service = service;
    this.requests = requests;
  }

  @Api(
      value = "Starts working out a rebalance. It moves nothing.",
      access = Access.READ,
      body = "RebalanceOrder",
      answer = "Job",
      status = 202)
  @Post("/rebalance")
  @Consumes(MediaType.ALL)
  CompletableFuture<HttpResponse<byte[]>> rebalance(HttpRequest<?> request) {
    return requests.withBody(
        request,
        requests.workers(),
        body -> accepted(service.operations().rebalance(JobOrder.rebalance(body).checked())));
  }

  @Api(
      value = "Starts rehearsing the loss of clusters.",
      access = Access.READ,
      body = "DrillOrder",
      answer = "Job",
      status = 202)
  @Post("/drill")
  @Consumes(MediaType.ALL)
  CompletableFuture<HttpResponse<byte[]>> drill(HttpRequest<?> request) {
    return requests.withBody(
        request,
        requests.workers(),
        body -> accepted(service.operations().drill(JobOrder.drill(body))));
  }

  static HttpResponse<byte[]> accepted(Job job) {
    return Requests.json(Json.object(job::writeFields))
        .status(HttpStatus.ACCEPTED)
        .header("Location", "/v1/jobs/" + job.id());
  }

  @Api(
      value = "Lists the jobs, oldest first, without their results.",
      access = Access.READ,
      answer = "JobPage")
  @Get
  HttpResponse<byte[]> list(HttpRequest<?> request) {
    return Pages.of(
        request,
        service.operations().jobs().stream(),
        job -> List.of(job.id()),
        (job, out) -> Json.object(fields -> write(job, fields)).writeTo(out));
  }

  @Api(
      value = "Gives a job's progress and, once it is done, its result.",
      access = Access.READ,
      answer = "Job")
  @Get("/{id}")
  CompletableFuture<HttpResponse<byte[]>> get(String id) {
    Job job = find(id);
    return CompletableFuture.supplyAsync(
        () ->
            Requests.json(
                Json.object(
                    out -> {
                      write(job, out);
                      Optional<Job.Result> result = job.result();
                      if (result.isPresent()) {
                        out.writeFieldName("result");
                        result.get().writeTo(out);
                      }
                    })),
        requests.workers());
  }

  @Api(value = "Stops a job that is not over.", access = Access.WRITE, answer = "Job")
  @Post("/{id}/cancel")
  @Consumes(MediaType.ALL)
  HttpResponse<byte[]> cancel(String id) {
    Job job = find(id);
    job.cancel();
    return Requests.json(Json.object(job::writeFields));
  }

  @Api(
      value =
          "Commits the moves of a rebalance, if they still hold. It answers 202 while a wave waits for room.",
      access = Access.WRITE,
      query = Parameter.WAVE,
      answer = "PlacementPage")
  @Post("/{id}/apply")
  @Consumes(MediaType.ALL)
  CompletableFuture<HttpResponse<byte[]>> apply(HttpRequest<?> request, String id) {
    Rollouts.Reviewed reviewed =
        service.operations().reviewed(id).orElseThrow(() -> Refusal.notFound("job " + id));
    return CompletableFuture.supplyAsync(
        () -> {
          Rollouts.Outcome outcome = service.rollouts().apply(reviewed, Parameter.wave(request));
          Rollout progress = outcome.rollout().progress();
          return Requests.json(
                  Json.object(
                      out -> {
                        Json.placements("items", outcome.decisions(), out);
                        out.writeFieldName("rollout");
                        Json.object(outcome.rollout()::writeFields).writeTo(out);
                      }))
              .status(
                  progress.done() < Parameter.wave(request).orElse(progress.approved())
                      ? HttpStatus.ACCEPTED
                      : HttpStatus.OK);
        },
        requests.workers());
  }

  private void write(Job job, JsonGenerator out) throws IOException {
    job.writeFields(out);
    int done =
        service.rollouts().register().find(job.id()).map(each -> each.progress().done()).orElse(0);
    if (done > 0) {
      out.writeFieldName("appliedWaves");
      out.writeArray(IntStream.rangeClosed(1, done).toArray(), 0, done);
    }
  }

  private Job find(String id) {
    return service.operations().job(id).orElseThrow(() -> Refusal.notFound("job " + id));
  }
}
