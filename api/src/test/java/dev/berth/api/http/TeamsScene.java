package dev.berth.api.http;

import static dev.berth.api.http.TestServer.ok;

import dev.berth.api.service.Tokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A server under fair share, on which speech has taken half of its guarantee back from vision. */
final class TeamsScene {
  private TeamsScene() {}

  static TestServer serve(Path data) throws IOException {
    Path rules = Files.createDirectory(data.resolve("rules"));
    Files.copy(
        Path.of(System.getProperty("berth.project", ".."), "rules/library/fair-share.drl"),
        rules.resolve("fair-share.drl"));
    Files.writeString(
        rules.resolve("teams.data.yaml"),
        """
        vision: {guarantee: {nvidia.com/gpu: 8}, minRunTime: 0s}
        speech: {guarantee: {nvidia.com/gpu: 8}, weight: 3}
        """);
    TestServer berth = new TestServer(data, Settings.loopback(Tokens.NONE), List.of(rules));
    ok(
        berth.post(
            "/v1/objects",
            """
            {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: dc},
             status: {resourceSummary: {allocatable: {nvidia.com/gpu: 16, pods: 100}}}}
            """));
    for (String job : List.of("vision/a", "vision/b", "vision/c", "vision/d", "speech/train")) {
      ok(
          berth.post(
              "/v1/schedule",
              """
              {apiVersion: work.karmada.io/v1alpha2, kind: ResourceBinding, metadata: {namespace: %1$s, name: %2$s},
               spec: {resource: {apiVersion: batch/v1, kind: Job, namespace: %1$s, name: %2$s}, placement: {},
                replicas: 4, replicaRequirements: {resourceRequest: {nvidia.com/gpu: 1}}}}
              """
                  .formatted((Object[]) job.split("/", 2))));
    }
    return berth;
  }
}
