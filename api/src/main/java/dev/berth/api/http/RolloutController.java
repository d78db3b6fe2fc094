package dev.berth.api.http;

import static dev.berth.adapters.report.ListViews.mapped;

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
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;

/** Approved plans, and how far they have come. */
@Controller("/v1/rollouts")
record RolloutController(Service service) {
  @Api(value = "Lists the rollouts, oldest first, without their plans.", access = Access.READ)
  @Get
  ItemPage<RolloutDocument> list() {
    return new ItemPage<>(mapped(service.rollouts().register().all(), RolloutDocument::of), null);
  }

  @Api(value = "Gives a rollout's progress, what it waits for, and its plan.", access = Access.READ)
  @Get("/{id}")
  @ExecuteOn(Requests.WORKERS)
  JsonBytes<ReviewedRollout> get(String id) {
    StoredRollout rollout = find(id);
    byte[] result = service.rollouts().stored(rollout).result().get();
    return JsonBytes.of(new ReviewedRollout(RolloutDocument.of(rollout), new JsonBytes<>(result)));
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
  @ExecuteOn(Requests.WORKERS)
  RolloutDocument approve(HttpRequest<?> request, String id) {
    return RolloutDocument.of(
        service.rollouts().approve(reviewed(id), Parameter.wave(request)).rollout());
  }

  @Api(value = "Starts no further wave, and keeps its room set aside.", access = Access.WRITE)
  @Post("/{id}/pause")
  @ExecuteOn(Requests.WORKERS)
  RolloutDocument pause(String id) {
    return RolloutDocument.of(service.rollouts().pause(find(id)));
  }

  @Api(value = "Goes on with the waves that are approved.", access = Access.WRITE)
  @Post("/{id}/resume")
  @ExecuteOn(Requests.WORKERS)
  RolloutDocument resume(String id) {
    return RolloutDocument.of(service.rollouts().resume(find(id)).rollout());
  }

  @Api(value = "Ends a rollout where it is, and frees its room.", access = Access.WRITE)
  @Post("/{id}/cancel")
  @ExecuteOn(Requests.WORKERS)
  RolloutDocument cancel(String id) {
    return RolloutDocument.of(service.rollouts().cancel(find(id)));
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
  @ExecuteOn(Requests.WORKERS)
  HttpResponse<RolloutDocument> undo(String id) {
    RolloutDocument undo = RolloutDocument.of(service.rollouts().undo(find(id)));
    return HttpResponse.created(undo).header("Location", "/v1/rollouts/" + undo.id());
  }

  @Api(
      value = "Pauses a rollout, and starts a job that plans its remainder, or a whole job, again.",
      details = "The job has the same goals, and what is left of maxMoves.",
      access = Access.WRITE,
      status = 202)
  @Post("/{id}/replan")
  @ExecuteOn(Requests.WORKERS)
  HttpResponse<JobDocument> replan(String id) {
    StoredRollout rollout = reviewed(id).rollout();
    // A job that was never approved has no rollout to replace, but may have been meant to replace
    // one.
    String replaces = service.rollouts().register().find(id).isPresent() ? id : rollout.replaces();
    return JobController.accepted(
        service.operations().rebalance(service.rollouts().remainder(rollout), replaces));
  }

  @Api(
      value = "Forgets a rollout that is damaged or not under way, and lists the others.",
      access = Access.WRITE)
  @Delete("/{id}")
  @ExecuteOn(Requests.WORKERS)
  ItemPage<RolloutDocument> delete(String id) {
    if (!service.rollouts().delete(id)) {
      throw Refusal.notFound("rollout " + id);
    }
    return list();
  }

  private Rollouts.Reviewed reviewed(String id) {
    return service
        .operations()
        .reviewed(id)
        .orElseThrow(() -> Refusal.notFound("job or rollout " + id));
  }

  private StoredRollout find(String id) {
    return service
        .rollouts()
        .register()
        .find(id)
        .orElseThrow(() -> Refusal.notFound("rollout " + id));
  }
}
