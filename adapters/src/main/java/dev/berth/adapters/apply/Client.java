package dev.berth.adapters.apply;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.Reply;
import dev.berth.engine.model.WorkloadId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The requests of a run. Each write is on condition that the binding is as it was just read. */
record Client(ControlPlane plane) {
  private static final ApiResource QUOTAS =
      ApiResource.policy("FederatedResourceQuota", "federatedresourcequotas");

  /** A request that failed. The step that made it can be begun again from its first read. */
  static final class RequestException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final transient Reply reply;

    RequestException(Reply reply) {
      super(reply.message());
      this.reply = reply;
    }
  }

  Optional<KubeObject> get(ObjectKey key) {
    Reply reply =
        plane.get(
            switch (key.role()) {
              case BINDING -> ApiResource.pathOf(key.id());
              case CLUSTER -> ApiResource.CLUSTERS.path("", key.name());
              default -> QUOTAS.path(key.namespace(), key.name());
            });
    // A server that is starting answers 404 for a whole kind, and then names no object.
    return reply.notFound() && reply.at("details.name").present()
        ? Optional.empty()
        : Optional.of(object(reply));
  }

  LiveBinding patch(LiveBinding live, Map<String, Object> patch) {
    return send(live, "", patch);
  }

  LiveBinding patchStatus(LiveBinding live, Map<String, Object> patch) {
    return patch.isEmpty() ? live : send(live, "/status", patch);
  }

  private LiveBinding send(LiveBinding live, String part, Map<String, Object> patch) {
    Map<Object, Object> metadata = new HashMap<>();
    if (patch.get("metadata") instanceof Map<?, ?> given) {
      metadata.putAll(given);
    }
    metadata.put("resourceVersion", live.object().at("metadata.resourceVersion").text());
    Map<String, Object> conditional = new HashMap<>(patch);
    conditional.put("metadata", metadata);
    return new LiveBinding(
        object(plane.patch(ApiResource.pathOf(live.object().key().id()) + part, conditional)));
  }

  private static KubeObject object(Reply reply) {
    if (!reply.ok()) {
      throw new RequestException(reply);
    }
    return reply.object();
  }

  /** Tries each kind of request on a binding, with no effect. */
  void rehearse(WorkloadId id) {
    String path = ApiResource.pathOf(id);
    plane.get(path).orThrow("read " + id);
    plane.patch(path + "?dryRun=All", Map.of()).orThrow("change " + id);
    plane.patch(path + "/status?dryRun=All", Map.of()).orThrow("change the status of " + id);
  }
}
