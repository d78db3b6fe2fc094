package dev.berth.api.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.Reply;

/** A member of a real Karmada, with its own API server and controllers, and one made-up Node. */
final class Member implements AutoCloseable {
  final String name;
  final ControlPlane admin;
  final Kubelet kubelet;

  Member(Plane plane, String name, int gpus) {
    this.name = name;
    admin = ControlPlane.of(plane.folder.resolve(name + ".kubeconfig"), "");
    ensure(
        admin,
        "/api/v1/nodes",
        """
        metadata: {name: node}
        status:
          conditions: [{type: Ready, status: "True"}]
          capacity: {cpu: "64", memory: 512Gi, pods: "110", nvidia.com/gpu: "%d"}
        """
            .formatted(gpus));
    kubelet = new Kubelet(this);
  }

  /** Creates the object, unless an earlier run has. */
  static void ensure(ControlPlane server, String path, String yaml) {
    Reply reply = server.create(path, Plane.tree(yaml));
    assertThat(reply.ok() || reply.conflict()).as(reply.message()).isTrue();
  }

  /** The object, or a missing node. */
  JsonNode find(String path) {
    Reply reply = admin.get(path);
    return reply.notFound()
        ? Plane.JSON.missingNode()
        : Plane.JSON.valueToTree(reply.orThrow("get " + path + " on " + name).body());
  }

  /** The object's UID, or nothing if it is absent or being deleted. */
  String uid(String path) {
    JsonNode metadata = find(path).path("metadata");
    return metadata.has("deletionTimestamp") ? "" : metadata.path("uid").asText();
  }

  @Override
  public void close() {
    kubelet.close();
    admin.close();
  }
}
