package dev.berth.adapters.apply;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.Reply;
import dev.berth.engine.model.WorkloadId;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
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
  @SuppressWarnings("unchecked")
  private Optional<KubeObject> listed(ApiResource kind, ObjectKey key) {
    String selector = URLEncoder.encode("metadata.name=" + key.name(), StandardCharsets.UTF_8);
    return checked(plane.get(kind.path(key.namespace()) + "?fieldSelector=" + selector))
        .at("items")
        .items()
        .stream()
        .map(item -> kind.object((Map<String, Object>) Objects.requireNonNull(item.value())))
        // Not every aggregated API server honours a field selector.
        .filter(object -> object.key().equals(key))
        .findFirst();
  }

  LiveBinding patch(LiveBinding live, Map<String, Object> patch) {
    return send(live, "", patch);
  }

  LiveBinding patchStatus(LiveBinding live, Map<String, Object> patch) {
    return patch.isEmpty() ? live : send(live, "/status", patch);
  }

  private LiveBinding send(LiveBinding live, String part, Map<String, Object> patch) {
    String path = ApiResource.pathOf(live.object().key().id()) + part;
    return new LiveBinding(checked(plane.patchIfStill(live.object(), path, patch)).object());
  }

  private static Reply checked(Reply reply) {
    if (!reply.ok()) {
      throw new RequestException(reply);
    }
    return reply;
  }

  /** Tries each kind of request on a binding, with no effect. */
  void rehearse(WorkloadId id) {
    String path = ApiResource.pathOf(id);
    plane.get(path).orThrow("read " + id);
    plane.patch(path + "?dryRun=All", Map.of()).orThrow("change " + id);
    plane.patch(path + "/status?dryRun=All", Map.of()).orThrow("change the status of " + id);
  }
}
