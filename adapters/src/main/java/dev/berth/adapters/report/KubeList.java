package dev.berth.adapters.report;

import java.util.List;

/** Kubernetes' List of objects. */
public record KubeList<T>(String apiVersion, String kind, List<T> items) {
  public static <T> KubeList<T> of(List<T> items) {
    return new KubeList<>("v1", "List", items);
  }
}
