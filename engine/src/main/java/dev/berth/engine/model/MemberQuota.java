package dev.berth.engine.model;

/** A member cluster's own ResourceQuota, with the use that it reports. */
public record MemberQuota(String namespace, String name, Resources hard, Resources used) {
  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
