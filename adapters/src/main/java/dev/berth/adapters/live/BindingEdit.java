package dev.berth.adapters.live;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.binding.MergePatch;
import dev.berth.adapters.binding.ScheduledCondition;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.RateLimit;
import dev.berth.adapters.kube.Reply;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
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
  private final Consumer<String> onCutOff;
  private final String path;

  /** As it was before any write. */
  final KubeObject original;

  /** As the last write left it. */
  KubeObject binding;

  boolean written;

  /** Of the last patch. */
  PatchResult last = PatchResult.DONE;

  /** The version that overtook it. */
  @Nullable KubeObject newer;

  /** Of the last patch that failed. */
  ScheduledCondition failure =
      new ScheduledCondition(ScheduledCondition.ERROR, "this replica no longer leads");

  BindingEdit(
      ControlPlane plane,
      RateLimit limit,
      BooleanSupplier mayWrite,
      Consumer<String> onCutOff,
      KubeObject binding) {
    this.onCutOff = onCutOff;
    this.plane = plane;
    this.limit = limit;
    this.mayWrite = mayWrite;
    this.binding = binding;
    original = binding;
    path = ApiResource.pathOf(binding.key().id());
  }

  /** Says whether it was made. After a conflict, the maker is given the newer binding. */
  boolean patch(Function<KubeObject, MergePatch> maker) {
    return send(path, maker);
  }

  /** Asks whether the patch would be taken, and changes nothing. */
  boolean rehearse(Function<KubeObject, MergePatch> maker) {
    KubeObject real = binding;
    boolean wasWritten = written;
    boolean taken = send(path + "?dryRun=All", maker);
    binding = real;
    written = wasWritten;
    return taken;
  }

  boolean patchStatus(Function<KubeObject, MergePatch> maker) {
    return send(path + "/status", maker);
  }

  private boolean send(String target, Function<KubeObject, MergePatch> maker) {
    last = attempt(target, maker);
    if (last == PatchResult.CUT_OFF) {
      onCutOff.accept(failure.message());
    }
    return last == PatchResult.DONE;
  }

  private PatchResult attempt(String target, Function<KubeObject, MergePatch> maker) {
    KubeObject base = binding;
    for (int tries = 1; ; tries++) {
      MergePatch patch = maker.apply(base);
      if (patch.isEmpty()) {
        return PatchResult.DONE;
      }
      if (!limit.acquire() || !mayWrite.getAsBoolean()) {
        return PatchResult.CUT_OFF;
      }
      Reply reply = PurgeModes.send(plane, target, patch.ifStill(base));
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
