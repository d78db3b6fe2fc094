package dev.berth.api.http;

import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.ControlPlaneException;
import dev.berth.adapters.kube.Watch;
import dev.berth.adapters.loop.LoopOptions;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.adapters.store.ObjectStore;
import dev.berth.api.service.RuleWatch;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens;
import dev.berth.engine.plan.PlanOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;

/** Loads the classes of a server and of a control plane's client, by having one call the other. */
public final class ServerRehearsal {
  private static final String KUBECONFIG =
      """
      current-context: own
      contexts: [{name: own, context: {cluster: own}}]
      clusters: [{name: own, cluster: {server: "ADDRESS"}}]
      """;

  private ServerRehearsal() {}

  /**
   * Serves an empty store in the folder for a moment, on loopback. Gives the health check's code.
   */
  public static int run(Path scratch) throws IOException {
    try (Service service =
            new Service(
                ObjectStore.open(scratch),
                RuleLoader.load(List.of(), List.of()),
                RuleWatch.Sources.of(List.of(), List.of()),
                new LoopOptions(
                    PlanOptions.defaults(),
                    LoopOptions.DEFAULT_WAIT,
                    LoopOptions.DEFAULT_WAIT,
                    Clock.systemUTC()));
        Server server = Server.start(Settings.loopback(Tokens.NONE), service)) {
      service.start(List.of());
      Path kubeconfig = scratch.resolve("kubeconfig");
      Files.writeString(kubeconfig, KUBECONFIG.replace("ADDRESS", server.uri().toString()));
      try (ControlPlane plane = ControlPlane.of(kubeconfig, "")) {
        try (Watch watch = plane.watch(ApiResource.BINDINGS, true, sighting -> {})) {
          watch.restart();
        } catch (ControlPlaneException expected) {
          // It is no API server, but by now the informer's classes are loaded.
        }
        return plane.get("/health").code();
      }
    }
  }
}
