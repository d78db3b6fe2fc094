package dev.berth.adapters.report;

import java.util.List;

/** Kubernetes' List of objects. */
public record KubeList(String apiVersion, String kind, List<?> items) {
  public static KubeList of(List<?> items) {
    return new KubeList("v1", "List", items);
  }
}
