package dev.berth.adapters.apply;

import dev.berth.adapters.binding.MergePatch;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.Reply;
import dev.berth.adapters.live.PurgeModes;
import dev.berth.engine.model.WorkloadId;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** The requests of a run. Each write is on condition that the binding is as it was just read. */
record Client(ControlPlane plane) {

  /** A request that failed. The step that made it can be begun again from its first read. */
  static final class RequestException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final transient Reply reply;

    RequestException(Reply reply) {
      super(reply.message());
      this.reply = reply;
    }
  }

  /** Empty if it does not exist. */
  Optional<KubeObject> get(ObjectKey key) {
    if (key.role() != ObjectKey.Role.BINDING) {
      return listed(
          key.role() == ObjectKey.Role.CLUSTER ? ApiResource.CLUSTERS : ApiResource.QUOTAS, key);
    }
    Reply reply = plane.get(ApiResource.pathOf(key.id()));
    // A server that is starting answers 404 for a whole kind, and then names no object.
    return reply.notFound() && reply.at("details.name").present()
        ? Optional.empty()
        : Optional.of(checked(reply).object());
  }

  /** A list of one is slower than a get, but needs no permission beyond a snapshot's. */
  private Optional<KubeObject> listed(ApiResource kind, ObjectKey key) {
    String selector = URLEncoder.encode("metadata.name=" + key.name(), StandardCharsets.UTF_8);
    return checked(plane.get(kind.path(key.namespace()) + "?fieldSelector=" + selector))
        .items(kind)
        .stream()
        // Not every aggregated API server honours a field selector.
        .filter(object -> object.key().equals(key))
        .findFirst();
  }

  Optional<LiveBinding> binding(WorkloadId id) {
    return get(ObjectKey.of(id)).map(LiveBinding::new);
  }

  /** An empty patch is not sent. */
  LiveBinding patch(LiveBinding live, MergePatch patch) {
    return send(live, "", patch);
  }

  LiveBinding patchStatus(LiveBinding live, MergePatch patch) {
    return send(live, "/status", patch);
  }

  private LiveBinding send(LiveBinding live, String part, MergePatch patch) {
    if (patch.isEmpty()) {
      return live;
    }
    String path = ApiResource.pathOf(live.object().key().id()) + part;
    return new LiveBinding(
        checked(PurgeModes.send(plane, path, patch.ifStill(live.object()))).object());
  }

  /** What the server, with its schema and its webhooks, says to a patch. Nothing is stored. */
  Reply tryOut(WorkloadId id, String part, MergePatch patch) {
    return PurgeModes.send(plane, ApiResource.pathOf(id) + part + "?dryRun=All", patch);
  }

  static boolean overQuota(Reply reply) {
    return reply.at("reason").text().equals("QuotaExceeded");
  }

  /** The server's words, and the way round a quota if there is one. */
  static String refusal(Reply reply, boolean surge) {
    return reply.message()
        + (overQuota(reply) && surge ? " With --no-surge, no replica counts twice." : "");
  }

  private static Reply checked(Reply reply) {
    if (!reply.ok()) {
      throw new RequestException(reply);
    }
    return reply;
  }
}
