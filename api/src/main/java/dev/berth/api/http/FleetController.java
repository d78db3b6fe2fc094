package dev.berth.api.http;

import dev.berth.api.http.Pages.ItemPage;
import dev.berth.api.overview.FleetOverview;
import dev.berth.api.overview.FleetOverview.FleetDocument;
import dev.berth.api.overview.FleetOverview.NodeDocument;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Node;
import dev.berth.engine.threads.Futures;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.Comparator;
import java.util.List;

/** The clusters and quotas. */
@Controller("/v1/fleet")
record FleetController(Service service) {
  @Api(
      value =
          "Gives each cluster's place, health and use, each quota's use, and counts of the workloads.",
      details = "A cluster's used includes its reserved.",
      access = Access.READ,
      scoped = true)
  @Get
  @ExecuteOn(Requests.WORKERS)
  FleetDocument get(HttpRequest<?> request) {
    return new FleetOverview(
            service.loop().state(), service.loop().rules(), Requests.caller(request))
        .document();
  }

  @Api(
      value = "Lists a cluster's nodes, with the room that each has free.",
      access = Access.READ,
      scoped = true,
      query = {Parameter.LIMIT, Parameter.CONTINUE})
  @Get("/{cluster}/nodes")
  @ExecuteOn(Requests.WORKERS)
  ItemPage<NodeDocument> nodes(HttpRequest<?> request, String cluster) {
    List<String> after = Pages.after(request, 1);
    Cluster found =
        service.loop().state().clusters().stream()
            .filter(each -> each.name().equals(cluster))
            .findFirst()
            .orElseThrow(() -> Refusal.notFound("cluster " + cluster));
    return Pages.of(
        request,
        found.nodes().stream()
            .filter(node -> after.isEmpty() || node.name().compareTo(after.get(0)) > 0)
            .sorted(Comparator.comparing(Node::name)),
        node -> List.of(node.name()),
        NodeDocument::of);
  }

  @Api(value = "Closes a cluster to new work until it is uncordoned.", access = Access.WRITE)
  @Post("/{cluster}/cordon")
  @ExecuteOn(Requests.WORKERS)
  CordonDocument cordon(String cluster) {
    return setCordon(cluster, true);
  }

  @Api(value = "Opens a cordoned cluster to new work.", access = Access.WRITE)
  @Post("/{cluster}/uncordon")
  @ExecuteOn(Requests.WORKERS)
  CordonDocument uncordon(String cluster) {
    return setCordon(cluster, false);
  }

  private CordonDocument setCordon(String cluster, boolean cordoned) {
    Futures.await(
        service
            .store()
            .cordon(cluster, cordoned)
            .orElseThrow(() -> Refusal.notFound("cluster " + cluster)));
    return new CordonDocument(cluster, cordoned);
  }

  record CordonDocument(String name, boolean cordoned) {}
}
