package dev.berth.engine.model;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What a workload's manifest, and the objects that refer to it, say beyond its binding.
 *
 * @param known false if the input has only the binding
 * @param podLabels the labels of each of its pod templates
 * @param podSelector for a Service, the labels of the pods that it sends traffic to
 * @param volumeClaims the claims that its pods mount, and those that it makes from templates
 * @param autoscaler the kind and name of what scales it; empty if nothing does
 * @param disruptionBudget a PodDisruptionBudget that allows it no disruption; empty if none does
 * @param pods for a kind of CronJob or DaemonSet, the pods that it will start
 * @param sizes the fields of the manifest that say how large its pods are, in their places
 * @param exclusiveParts in lower case, the components whose pods may not share a node; the empty
 *     name stands for all
 * @param references the objects that its pods name, such as {@code Secret/login}
 */
public record TemplateFacts(
    boolean known,
    List<Map<String, String>> podLabels,
    Map<String, String> podSelector,
    List<String> volumeClaims,
    String autoscaler,
    String disruptionBudget,
    List<Requirements> pods,
    Map<String, Object> sizes,
    List<String> exclusiveParts,
    List<String> references) {
  public static final TemplateFacts UNKNOWN =
      new TemplateFacts(false, List.of(), Map.of(), List.of(), "", "");

  public TemplateFacts {
    podLabels = List.copyOf(podLabels);
    podSelector = Sorted.copyOf(podSelector);
    pods = List.copyOf(pods);
    volumeClaims = List.copyOf(volumeClaims);
    exclusiveParts = List.copyOf(exclusiveParts);
    references = List.copyOf(references);
  }

  /** An entry of {@link #references}. */
  public static String reference(String kind, String name) {
    return kind + "/" + name;
  }

  /** For a workload whose pods are all among its needs, and may share nodes. */
  public TemplateFacts(
      boolean known,
      List<Map<String, String>> podLabels,
      Map<String, String> podSelector,
      List<String> volumeClaims,
      String autoscaler,
      String disruptionBudget) {
    this(
        known,
        podLabels,
        podSelector,
        volumeClaims,
        autoscaler,
        disruptionBudget,
        List.of(),
        Map.of(),
        List.of(),
        List.of());
  }

  public TemplateFacts withPods(List<Requirements> others) {
    return new TemplateFacts(
        known,
        podLabels,
        podSelector,
        volumeClaims,
        autoscaler,
        disruptionBudget,
        others,
        sizes,
        exclusiveParts,
        references);
  }

  /** The same, with what other objects say of the manifest. */
  public TemplateFacts withReferrers(String scaler, String budget) {
    return new TemplateFacts(
        known,
        podLabels,
        podSelector,
        volumeClaims,
        scaler,
        budget,
        pods,
        sizes,
        exclusiveParts,
        references);
  }

  /** Whether a host port or a required anti-affinity keeps the part's pods on different nodes. */
  public boolean onePerNode(Component part) {
    return exclusiveParts.contains("")
        || exclusiveParts.contains(part.name().toLowerCase(Locale.ROOT));
  }
}
