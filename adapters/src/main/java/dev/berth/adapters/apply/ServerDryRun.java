package dev.berth.adapters.apply;

import dev.berth.adapters.apply.BindingMoves.Stage;
import dev.berth.adapters.apply.Pinning.Use;
import dev.berth.adapters.binding.MergePatch;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.Reply;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Has the server try a plan's writes, with its schema and webhooks, and store none of them. */
public final class ServerDryRun {
  private final Client client;
  private final Review review;
  private final boolean surge;
  private final List<String> refusals = new ArrayList<>();

  /** Where a move gives back quota, which a write that is only tried does not. */
  private final Set<String> freeing = new HashSet<>();

  public ServerDryRun(ControlPlane plane, Review review, boolean surge) {
    this.client = new Client(plane);
    this.review = review;
    this.surge = surge;
  }

  /**
   * A line for each write that the server would refuse.
   *
   * @param all whether to try every binding's next move, or only one in each namespace
   * @throws dev.berth.adapters.kube.ControlPlaneException if it forbids one, or does not answer
   */
  public List<String> refusals(List<Wave> waves, boolean all) {
    Set<String> tried = new HashSet<>();
    for (Wave wave : waves) {
      wave.moves().stream()
          .filter(move -> move.dip() || LayoutDifference.of(move).replicasAdded() < 0)
          .forEach(move -> freeing.add(move.workload().namespace()));
      for (Move move : wave.moves()) {
        WorkloadId id = move.workload();
        if (tried.add(all ? id.toString() : id.namespace())) {
          client.plane().get(ApiResource.pathOf(id)).orThrow("read " + id);
          review.binding(id).ifPresent(live -> dryRunMove(move, live));
        }
      }
    }
    return List.copyOf(refusals);
  }

  private void dryRunMove(Move move, LiveBinding live) {
    MovePatches patches = review.patches(move);
    Stage stage = review.stage(move, live);
    if (stage == Stage.AHEAD) {
      review.pinning.around(move).forEach(use -> pin(move, use));
    }
    MergePatch patch =
        switch (stage) {
          case AHEAD -> patches.begin(live, surge, false);
          case HELD -> patches.release(live);
          case MADE, BEHIND -> MergePatch.EMPTY;
        };
    send(move.workload(), "", patch);
    send(move.workload(), "/status", patches.scheduled(live));
  }

  private void pin(Move move, Use use) {
    LiveBinding user = review.binding(use.user()).orElse(null);
    LiveDependency dependency = review.dependency(use).orElse(null);
    if (user != null && dependency != null) {
      Set<String> wanted = review.pinning.wanted(move, use, user, dependency);
      send(use.dependency(), "", dependency.pin(use.user(), wanted));
    }
  }

  private void send(WorkloadId id, String part, MergePatch patch) {
    Reply reply = client.tryOut(id, part, patch);
    if (reply.ok()) {
      return;
    }
    if (Client.overQuota(reply)) {
      if (!freeing.contains(id.namespace())) {
        refusals.add(Review.name(id) + ": " + Client.refusal(reply, surge));
      }
    } else if (reply.code() == 400 || reply.code() == 422) {
      refusals.add(Review.name(id) + ": " + reply.message());
    } else {
      reply.orThrow((part.isEmpty() ? "change " : "change the status of ") + id);
    }
  }
}
