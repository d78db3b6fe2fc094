package dev.berth.engine.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a team is promised.
 *
 * @param minRunTime a duration such as {@code 10m}; null leaves it to the rule
 * @param halfLife of its recent use; null leaves it to the rule
 */
public record TeamTerms(
    Resources guarantee, double weight, @Nullable String minRunTime, @Nullable Duration halfLife) {
  /** For a team that has no entry. */
  public static final TeamTerms NONE = new TeamTerms(Resources.NONE, 1, null, null);
}
