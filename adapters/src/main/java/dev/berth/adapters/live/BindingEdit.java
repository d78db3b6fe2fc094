package dev.berth.adapters.live;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.binding.ScheduledCondition;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.RateLimit;
import dev.berth.adapters.kube.Reply;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One binding's writes, each on condition that nothing that was planned with has changed. */
final class BindingEdit {
  private static final int MOST_TRIES = 8;

  /** What came of a patch. */
  enum PatchResult {
    DONE,
    /** It has changed or is gone, and has to be planned again. */
    OVERTAKEN,
    REFUSED,
    /** The server is in trouble, or this process may no longer write. */
    CUT_OFF
  }

  private final ControlPlane plane;
  private final RateLimit limit;
  private final BooleanSupplier mayWrite;
  private final String path;

  /** As it was before any write. */
  final KubeObject original;

  /** As the last write left it. */
  KubeObject binding;

  boolean written;

  /** Of the last patch to the binding itself. */
  PatchResult last = PatchResult.DONE;

  /** The version that overtook it. */
  @Nullable KubeObject newer;

  /** Of the last patch that failed. */
  ScheduledCondition failure =
      new ScheduledCondition(ScheduledCondition.ERROR, "this replica no longer leads");

  BindingEdit(ControlPlane plane, RateLimit limit, BooleanSupplier mayWrite, KubeObject binding) {
    this.plane = plane;
    this.limit = limit;
    this.mayWrite = mayWrite;
    this.binding = binding;
    original = binding;
    path = ApiResource.pathOf(binding.key().id());
  }

  PatchResult patch(Function<KubeObject, Map<String, Object>> maker) {
    last = send(path, maker);
    return last;
  }

  /** Asks whether the patch would be taken, and changes nothing. */
  PatchResult rehearse(Function<KubeObject, Map<String, Object>> maker) {
    KubeObject real = binding;
    boolean wasWritten = written;
    last = send(path + "?dryRun=All", maker);
    binding = real;
    written = wasWritten;
    return last;
  }

  PatchResult patchStatus(Function<KubeObject, Map<String, Object>> maker) {
    return send(path + "/status", maker);
  }

  private PatchResult send(String target, Function<KubeObject, Map<String, Object>> maker) {
    KubeObject base = binding;
    for (int tries = 1; ; tries++) {
      Map<String, Object> patch = maker.apply(base);
      if (patch.isEmpty()) {
        return PatchResult.DONE;
      }
      if (!limit.acquire() || !mayWrite.getAsBoolean()) {
        return PatchResult.CUT_OFF;
      }
      KubeObject read = base;
      Reply reply = PurgeModes.send(patch, each -> plane.patchIfStill(read, target, each));
      if (reply.ok()) {
        binding = reply.object();
        written = true;
        return PatchResult.DONE;
      }
      if (reply.conflict() && limit.acquire()) {
        // Other controllers write the status all the time, which spoils no plan.
        reply = plane.get(path);
        if (reply.ok()) {
          base = reply.object();
          if (tries < MOST_TRIES && BindingFields.sameRequest(binding, base)) {
            continue;
          }
          newer = base;
          return PatchResult.OVERTAKEN;
        }
      }
      failure = refusal(reply);
      if (reply.code() != 429 || tries >= MOST_TRIES) {
        return reply.notFound()
            ? PatchResult.OVERTAKEN
            : reply.outage() ? PatchResult.CUT_OFF : PatchResult.REFUSED;
      }
      limit.holdOff(reply.retryAfter());
    }
  }

  /** A denial by RBAC is a 403 too, so the reason has to agree. */
  private static ScheduledCondition refusal(Reply reply) {
    boolean quota =
        reply.code() == 403 && reply.at("reason").text().equals(ScheduledCondition.QUOTA);
    return new ScheduledCondition(
        quota ? ScheduledCondition.QUOTA : ScheduledCondition.ERROR, reply.message());
  }
}
