package dev.berth.engine.problem;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.NodeClaim;
import dev.berth.engine.model.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A cluster's nodes before the plan: its Nodes, or the ones that its resource models stand for.
 * Nodes come smallest first, so that taking the first that fits keeps the large ones whole. Where
 * models leave the nodes' room open, one more node of no size limit takes the insistent pods that
 * fit no estimate.
 */
public final class NodePool {
  private final int resources;
  private final int cpu;
  private final int memory;
  private final int size;
  private final long[] free;
  private final int[] original;
  private final int[] kindOfNode;
  private final List<Node> kinds = new ArrayList<>();
  private final boolean modelled;
  private final ModelledNodes models;
  private final int unsized;
  private final boolean canGrow;
  private final IdentityHashMap<NodeClaim, boolean[]> accepted = new IdentityHashMap<>();

  /** Pods that fit no node may go to one last, imaginary node of the size of {@code headroom}. */
  NodePool(Cluster cluster, Resources headroom, List<String> names, List<NodeClaim> claims) {
    resources = names.size();
    cpu = names.indexOf("cpu");
    memory = names.indexOf("memory");
    modelled = cluster.nodes().isEmpty();
    canGrow = !headroom.isEmpty();
    models = new ModelledNodes(modelled ? cluster.grades() : List.of(), names);
    List<long[]> offers = modelled ? models.estimates() : nodeOffers(cluster, names);
    unsized = models.open() ? offers.size() : -1;
    if (unsized >= 0) {
      offers.add(names.stream().mapToLong(name -> Amounts.UNLIMITED).toArray());
    }
    size = offers.size();
    original =
        IntStream.range(0, size)
            .boxed()
            .sorted(Comparator.comparing(offers::get, smallestFirst(names)))
            .mapToInt(Integer::intValue)
            .toArray();
    free = new long[(size + 1) * resources];
    for (int node = 0; node < size; node++) {
      System.arraycopy(offers.get(original[node]), 0, free, node * resources, resources);
    }
    for (int r = 0; canGrow && r < resources; r++) {
      free[size * resources + r] = listedOrUnlimited(headroom, names.get(r));
    }
    kindOfNode = modelled ? new int[size] : groupAlike(cluster, claims);
    if (unsized >= 0) {
      kindOfNode[unsized] = 1;
    }
  }

  private static List<long[]> nodeOffers(Cluster cluster, List<String> names) {
    Map<Resources, long[]> shared = new HashMap<>();
    return cluster.nodes().stream()
        .map(
            node ->
                shared.computeIfAbsent(
                    node.free(),
                    offer ->
                        names.stream()
                            .mapToLong(
                                name -> Math.max(0, offer.quantity(name).unitsRoundedDown(name)))
                            .toArray()))
        .toList();
  }

  static long listedOrUnlimited(Resources offer, String name) {
    return offer.names().contains(name)
        ? offer.quantity(name).unitsRoundedDown(name)
        : Amounts.UNLIMITED;
  }

  /** Devices weigh most, so that plain pods go to plain nodes; pod slots weigh least. */
  private static Comparator<long[]> smallestFirst(List<String> names) {
    int[] order =
        IntStream.range(0, names.size())
            .boxed()
            .sorted(
                Comparator.comparing(
                    r ->
                        names.get(r).contains("/")
                            ? 0
                            : names.get(r).equals(Resources.PODS) ? 2 : 1))
            .mapToInt(Integer::intValue)
            .toArray();
    return (one, other) -> {
      for (int resource : order) {
        if (one[resource] != other[resource]) {
          return Long.compare(one[resource], other[resource]);
        }
      }
      return 0;
    };
  }

  /** Nodes that differ in nothing that any claim looks at are of one kind, and are matched once. */
  private int[] groupAlike(Cluster cluster, List<NodeClaim> claims) {
    Set<String> keys = new TreeSet<>();
    boolean byName = false;
    for (NodeClaim claim : claims) {
      keys.addAll(claim.nodeSelector().keySet());
      for (NodeClaim.Term term : claim.terms()) {
        term.matchExpressions().forEach(expression -> keys.add(expression.key()));
        byName |= !term.matchFields().isEmpty();
      }
    }
    Map<List<Object>, Integer> known = new HashMap<>();
    int[] result = new int[size];
    for (int at = 0; at < size; at++) {
      Node node = cluster.nodes().get(original[at]);
      List<Object> looks = new ArrayList<>(List.of(byName ? node.name() : "", node.taints()));
      keys.forEach(key -> looks.add(Optional.ofNullable(node.labels().get(key))));
      result[at] =
          known.computeIfAbsent(
              looks,
              first -> {
                kinds.add(node);
                return kinds.size() - 1;
              });
    }
    return result;
  }

  /** The number of real nodes, which is also the index of the imaginary one. */
  public int size() {
    return size;
  }

  public boolean modelled() {
    return modelled;
  }

  /** The node's position among the cluster's Nodes or modelled nodes; -1 for the imaginary one. */
  public int original(int node) {
    return node == size ? -1 : original[node];
  }

  /** What all of the nodes have free together, the imaginary one included. */
  long total(int resource) {
    long total = 0;
    for (int node = 0; node <= size; node++) {
      total = Amounts.plus(total, free[node * resources + resource]);
    }
    return total;
  }

  ModelledNodes models() {
    return models;
  }

  /** Whether the node stands for any number of nodes. */
  boolean collective(int node) {
    return node == size || node == unsized;
  }

  boolean canGrow() {
    return canGrow;
  }

  public long headroom(int resource) {
    return free[size * resources + resource];
  }

  int resources() {
    return resources;
  }

  /** The resource's index; -1 if nothing requests it. */
  int cpu() {
    return cpu;
  }

  int memory() {
    return memory;
  }

  long[] copyOfFree() {
    return free.clone();
  }

  int kindOf(int node) {
    return kindOfNode[node];
  }

  /** For each kind of node, whether the pod accepts it. Models know no labels. */
  synchronized boolean[] acceptedKinds(PodShape shape) {
    if (modelled) {
      return new boolean[] {true, shape.insistent()};
    }
    boolean[] result = accepted.get(shape.claim());
    if (result == null) {
      result = new boolean[Math.max(1, kinds.size())];
      for (int kind = 0; kind < result.length; kind++) {
        result[kind] = shape.claim().accepts(kinds.get(kind));
      }
      accepted.put(shape.claim(), result);
    }
    return result;
  }
}
