package dev.berth.api.http;

import dev.berth.api.http.Pages.ItemPage;
import dev.berth.api.service.JobDocument;
import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.RolloutDocument;
import dev.berth.api.service.RolloutDocument.ReviewedRollout;
import dev.berth.api.service.Rollouts;
import dev.berth.api.service.Service;
import dev.berth.api.service.StoredRollout;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Approved plans, and how far they have come. */
@Controller("/v1/rollouts")
final class RolloutController {
  private final Service service;
  private final Rollouts rollouts;
  private final Requests requests;

  RolloutController(Service service, Requests requests) {
    this.service = service;
    this.rollouts = service.rollouts();
    this.requests = requests;
  }

  @Api(value = "Lists the rollouts, oldest first, without their plans.", access = Access.READ)
  @Get
  JsonBytes<ItemPage<RolloutDocument>> list(HttpRequest<?> request) {
    return JsonBytes.of(
        Pages.of(
            request,
            rollouts.register().all().stream(),
            rollout -> List.of(rollout.id()),
            RolloutDocument::of));
  }

  @Api(value = "Gives a rollout's progress, what it waits for, and its plan.", access = Access.READ)
  @Get("/{id}")
  CompletableFuture<JsonBytes<ReviewedRollout>> get(String id) {
    return with(
        id,
        rollout ->
            JsonBytes.of(
                new ReviewedRollout(
                    RolloutDocument.of(rollout),
                    new JsonBytes<>(rollouts.stored(rollout).result().get()))));
  }

  @Api(
      value = "Approves the waves of a rebalance job or a rollout: up to one, or all.",
      details =
          "Room is set aside from the first approval until it is stale, cancelled or done. "
              + "It answers 409 and moves nothing if the rules or a binding of the next wave have"
              + " changed, if the first wave no longer fits, or while another rollout is under "
              + "way. A binding that is deleted after the first wave is skipped.",
      access = Access.WRITE,
      query = Parameter.WAVE)
  @Post("/{id}/approve")
  @Consumes(MediaType.ALL)
  CompletableFuture<JsonBytes<RolloutDocument>> approve(HttpRequest<?> request, String id) {
    Rollouts.Reviewed reviewed = reviewed(id);
    return CompletableFuture.supplyAsync(
        () -> answer(rollouts.approve(reviewed, Parameter.wave(request)).rollout()),
        requests.workers());
  }

  @Api(value = "Starts no further wave, and keeps its room set aside.", access = Access.WRITE)
  @Post("/{id}/pause")
  @Consumes(MediaType.ALL)
  CompletableFuture<JsonBytes<RolloutDocument>> pause(String id) {
    return with(id, rollout -> answer(rollouts.pause(rollout)));
  }

  @Api(value = "Goes on with the waves that are approved.", access = Access.WRITE)
  @Post("/{id}/resume")
  @Consumes(MediaType.ALL)
  CompletableFuture<JsonBytes<RolloutDocument>> resume(String id) {
    return with(id, rollout -> answer(rollouts.resume(rollout).rollout()));
  }

  @Api(value = "Ends a rollout where it is, and frees its room.", access = Access.WRITE)
  @Post("/{id}/cancel")
  @Consumes(MediaType.ALL)
  CompletableFuture<JsonBytes<RolloutDocument>> cancel(String id) {
    return with(id, rollout -> answer(rollouts.cancel(rollout)));
  }

  @Api(
      value = "Pauses a rollout, and proposes another that takes its moves back.",
      details =
          "Its notes name the bindings that it leaves out: those that are gone, have "
              + "changed or finished, or would not stay. Approving it cancels the rollout that it"
              + " replaces.",
      access = Access.WRITE,
      status = 201)
  @Post("/{id}/undo")
  @Consumes(MediaType.ALL)
  CompletableFuture<HttpResponse<JsonBytes<RolloutDocument>>> undo(String id) {
    return with(
        id,
        rollout -> {
          StoredRollout undo = rollouts.undo(rollout);
          return HttpResponse.created(answer(undo)).header("Location", "/v1/rollouts/" + undo.id());
        });
  }

  @Api(
      value = "Pauses a rollout, and starts a job that plans its remainder, or a whole job, again.",
      details = "The job has the same goals, and what is left of maxMoves.",
      access = Access.WRITE,
      status = 202)
  @Post("/{id}/replan")
  @Consumes(MediaType.ALL)
  CompletableFuture<HttpResponse<JsonBytes<JobDocument>>> replan(String id) {
    StoredRollout rollout = reviewed(id).rollout();
    // A job that was never approved has no rollout to replace, but may have been meant to replace
    // one.
    String replaces = rollouts.register().find(id).isPresent() ? id : rollout.replaces();
    return CompletableFuture.supplyAsync(
        () ->
            JobController.accepted(
                service.operations().rebalance(rollouts.remainder(rollout), replaces)),
        requests.workers());
  }

  @Api(
      value = "Forgets a rollout that is damaged or not under way, and lists the others.",
      access = Access.WRITE)
  @Delete("/{id}")
  @Consumes(MediaType.ALL)
  CompletableFuture<JsonBytes<ItemPage<RolloutDocument>>> delete(
      HttpRequest<?> request, String id) {
    return CompletableFuture.supplyAsync(
        () -> {
          if (!rollouts.delete(id)) {
            throw Refusal.notFound("rollout " + id);
          }
          return list(request);
        },
        requests.workers());
  }

  private Rollouts.Reviewed reviewed(String id) {
    return service
        .operations()
        .reviewed(id)
        .orElseThrow(() -> Refusal.notFound("job or rollout " + id));
  }

  private <T> CompletableFuture<T> with(String id, Function<StoredRollout, T> work) {
    StoredRollout rollout =
        rollouts.register().find(id).orElseThrow(() -> Refusal.notFound("rollout " + id));
    return CompletableFuture.supplyAsync(() -> work.apply(rollout), requests.workers());
  }

  private static JsonBytes<RolloutDocument> answer(StoredRollout rollout) {
    return JsonBytes.of(RolloutDocument.of(rollout));
  }
}
