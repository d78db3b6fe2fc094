package dev.berth.engine.rebalance;

import dev.berth.engine.follow.PodLink;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Which running Services, and objects that pods name, follow which items' pods. */
public final class ServiceLinks {
  private final Map<Item, List<Item>> podsByService = new HashMap<>();
  private final Map<Item, List<Item>> servicesByPods = new HashMap<>();

  ServiceLinks(Problem problem) {
    Map<WorkloadId, Item> items = new HashMap<>();
    problem.items().forEach(item -> items.put(item.workload().id(), item));
    for (PodLink link : PodLink.inOperation(problem.fleet(), problem.rulings())) {
      Item service = Objects.requireNonNull(items.get(link.object().id()));
      if (link.free() && link.object().running() && service.role() != Item.Role.FIXED) {
        List<Item> pods =
            link.pods().stream().map(each -> Objects.requireNonNull(items.get(each.id()))).toList();
        podsByService.put(service, pods);
        pods.forEach(
            each -> servicesByPods.computeIfAbsent(each, first -> new ArrayList<>()).add(service));
      }
    }
  }

  /** Empty for anything but a Service, or an object that pods name. */
  public List<Item> podsOf(Item service) {
    return podsByService.getOrDefault(service, List.of());
  }

  List<Item> servicesOf(Item pods) {
    return servicesByPods.getOrDefault(pods, List.of());
  }

  /** Whether it is a Service that has left a cluster on which its pods are. */
  boolean desertsPods(Item service, Function<Item, Layout> layouts) {
    return podsOf(service).stream()
        .flatMapToInt(pods -> Arrays.stream(layouts.apply(pods).clusters()))
        .anyMatch(
            cluster -> service.current().has(cluster) && !layouts.apply(service).has(cluster));
  }

  /** Whether each of the item's Services could be on all the clusters that its pods are on. */
  boolean canFollow(Item pods, Function<Item, Layout> layouts) {
    for (Item service : servicesOf(pods)) {
      int[] wanted =
          podsOf(service).stream()
              .flatMapToInt(each -> Arrays.stream(layouts.apply(each).clusters()))
              .distinct()
              .toArray();
      if (wanted.length > service.maxClusters()
          || IntStream.range(0, service.profile().terms().size())
              .noneMatch(
                  term ->
                      Arrays.stream(wanted).allMatch(cluster -> service.eligible(term, cluster)))) {
        return false;
      }
    }
    return true;
  }
}
