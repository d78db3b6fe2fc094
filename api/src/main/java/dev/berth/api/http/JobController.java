package dev.berth.api.http;

import dev.berth.api.service.Job;
import dev.berth.api.service.Json;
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
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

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
        body -> accepted(JobOrder.rebalance(body, service.operations())));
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
        request, requests.workers(), body -> accepted(JobOrder.drill(body, service.operations())));
  }

  private static HttpResponse<byte[]> accepted(Job job) {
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
        service.jobs().all().stream(),
        job -> List.of(job.id()),
        (job, out) -> Json.object(job::writeFields).writeTo(out));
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
                      job.writeFields(out);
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
      value = "Commits the moves of a rebalance, if they still hold.",
      access = Access.WRITE,
      query = Parameter.WAVE,
      answer = "PlacementPage")
  @Post("/{id}/apply")
  @Consumes(MediaType.ALL)
  CompletableFuture<HttpResponse<byte[]>> apply(HttpRequest<?> request, String id) {
    String wave = Parameter.WAVE.in(request);
    return service
        .operations()
        .apply(
            find(id), wave.isEmpty() ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(wave)))
        .thenApply(
            decisions ->
                Requests.json(Json.object(out -> Json.placements("items", decisions, out))));
  }

  private Job find(String id) {
    return service.jobs().find(id).orElseThrow(() -> Refusal.notFound("job " + id));
  }
}
