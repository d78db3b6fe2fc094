package dev.berth.engine.rebalance;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What a rebalance is for.
 *
 * @param argument what follows the equals sign; empty if nothing does
 */
public record Goal(Kind kind, String argument) {
  /** The goals, each with its published name. */
  public enum Kind {
    PLACE_PENDING("place-pending", ""),
    FIX_DRIFT("fix-drift", ""),
    UNSTICK("unstick", ""),
    LEVEL("level", "[=RESOURCE]"),
    CONSOLIDATE("consolidate", ""),
    COST("cost", ""),
    DRAIN("drain", "=CLUSTER"),
    FAILBACK("failback", ""),
    SURVIVE("survive", "=cluster|zone|region");

    private final String word;
    private final String usage;

    Kind(String word, String usage) {
      this.word = word;
      this.usage = usage;
    }

    public String word() {
      return word;
    }
  }

  public Goal {
    boolean fits =
        switch (kind) {
          case LEVEL -> true;
          case DRAIN -> !argument.isEmpty();
          case SURVIVE -> List.of("cluster", "zone", "region").contains(argument);
          case PLACE_PENDING, FIX_DRIFT, UNSTICK, CONSOLIDATE, COST, FAILBACK -> argument.isEmpty();
        };
    if (!fits) {
      throw new BadOperationException(
          "the goal " + kind.word + " is written " + kind.word + kind.usage);
    }
  }

  /**
   * Reads a goal such as {@code level} or {@code drain=paris}.
   *
   * @throws BadOperationException if it is none
   */
  public static Goal parse(String text) {
    String[] parts = text.split("=", 2);
    for (Kind kind : Kind.values()) {
      if (kind.word.equals(parts[0].strip())) {
        return new Goal(kind, parts.length == 1 ? "" : parts[1].strip());
      }
    }
    throw new BadOperationException(
        "unknown goal \""
            + text
            + "\"; choose from "
            + Arrays.stream(Kind.values())
                .map(kind -> kind.word + kind.usage)
                .collect(Collectors.joining(", ")));
  }

  /** Whether it only improves a fleet in which nothing is wrong. */
  boolean improves() {
    return kind == Kind.LEVEL
        || kind == Kind.CONSOLIDATE
        || kind == Kind.COST
        || kind == Kind.SURVIVE;
  }

  @Override
  public String toString() {
    return argument.isEmpty() ? kind.word : kind.word + "=" + argument;
  }
}
