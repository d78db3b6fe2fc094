package dev.berth.engine.model;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A version such as {@code v1.29.3-eks-1}, in which 1.9 comes before 1.29. A missing part counts as
 * 0. What follows the numbers is ignored, since vendors put their own build there.
 */
// Drools turns version("k8s") < "1.29" into compareTo("1.29").
@SuppressWarnings("ComparableType")
public final class Version implements Comparable<Object> {
  private static final Pattern FORM =
      Pattern.compile("[vV]?(\\d{1,18}(?:\\.\\d{1,18}){0,9})(?:[-+_].*)?");

  private final String text;
  private final long[] parts;

  private Version(String text, long[] parts) {
    this.text = text;
    this.parts = parts;
  }

  /** Throws an {@link IllegalArgumentException} if it is no version. */
  public static Version of(String text) {
    Matcher form = FORM.matcher(text.strip());
    if (!form.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a version such as 1.29 or v1.29.3");
    }
    String significant = form.group(1).replaceFirst("(\\.0+)+$", "");
    return new Version(
        text, Arrays.stream(significant.split("\\.", -1)).mapToLong(Long::parseLong).toArray());
  }

  public boolean isBelow(String other) {
    return compareTo(other) < 0;
  }

  public boolean isAtLeast(String other) {
    return !isBelow(other);
  }

  /** Takes a version, or the text of one. */
  @Override
  public int compareTo(Object other) {
    return Arrays.compare(parts, (other instanceof Version that ? that : of((String) other)).parts);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Version that && Arrays.equals(parts, that.parts);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(parts);
  }

  @Override
  public String toString() {
    return text;
  }
}
