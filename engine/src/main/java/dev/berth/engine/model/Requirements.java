package dev.berth.engine.model;

/** What one replica needs. An absent priority class is empty. */
public record Requirements(Resources requests, NodeClaim nodeClaim, String priorityClassName) {
  public static final Requirements NONE = of(Resources.NONE);

  public static Requirements of(Resources requests) {
    return new Requirements(requests, NodeClaim.NONE, "");
  }

  /** The requests and the pod slot that one replica takes. */
  public Resources footprint() {
    return requests.withPod();
  }

  public Requirements withRequests(Resources other) {
    return new Requirements(other, nodeClaim, priorityClassName);
  }
}
