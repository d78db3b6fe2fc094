package dev.berth.adapters.store;

import dev.berth.adapters.input.ObjectKey;

/** A stored object that cannot be read. It takes no part until it is sent again or deleted. */
public record Damage(ObjectKey key, long version, String reason) {
  @Override
  public String toString() {
    return key + " is damaged in the store; send it again or delete it: " + reason;
  }
}
