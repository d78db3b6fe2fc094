package dev.berth.benchmarks.fleet;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a planted fleet is made of.
 *
 * @param workloads how many are planted; a group may take the count a little past it
 * @param fill the share of each cluster that the hidden plan uses
 * @param kinds drawn with equal chance, so a kind may be listed several times
 * @param contended whether there are three priorities, quotas, and more bindings than can fit
 */
public record Recipe(
    String name, int clusters, int workloads, double fill, List<Kind> kinds, boolean contended) {
  /** The shapes of work. */
  public enum Kind {
    /** All on one cluster. */
    JOB,
    /** One large replica. */
    LARGE,
    /** A job for one model of GPU, or for either of two. */
    GPU,
    /** Divided by free room over up to three clusters. */
    SERVICE,
    /** Divided over two or three clusters in at least two regions. */
    REGIONAL,
    /** Split 2:1 over two named clusters. */
    WEIGHTED,
    /** Copied to exactly two clusters. */
    COPIES,
    /** Two to four jobs that share a cluster. */
    TEAM,
    /** Two to four GPU jobs that share a cluster. */
    TRAINING,
    /** A job of up to 128 cores that may run anywhere, and so comes to block GPUs. */
    BATCH,
    /** Two sets of components that may not share one. */
    TWINS
  }

  private static final List<Kind> MIXED =
      List.of(
          Kind.JOB,
          Kind.JOB,
          Kind.JOB,
          Kind.GPU,
          Kind.GPU,
          Kind.SERVICE,
          Kind.SERVICE,
          Kind.REGIONAL,
          Kind.WEIGHTED,
          Kind.COPIES,
          Kind.TEAM,
          Kind.TWINS);

  /** Fleets small enough for an exact solver to get somewhere. */
  public static final List<Recipe> STANDARD =
      List.of(
          new Recipe("roomy", 20, 2000, 0.5, MIXED, false),
          new Recipe("tight", 20, 2000, 0.98, MIXED, false),
          new Recipe("few-large", 12, 60, 0.98, List.of(Kind.LARGE), false),
          new Recipe("groups", 16, 800, 0.98, List.of(Kind.TEAM, Kind.TWINS), false),
          new Recipe(
              "spread",
              24,
              1500,
              0.99,
              List.of(Kind.SERVICE, Kind.REGIONAL, Kind.WEIGHTED, Kind.COPIES),
              false),
          new Recipe(
              "quotas", 20, 2000, 0.95, List.of(Kind.JOB, Kind.JOB, Kind.GPU, Kind.SERVICE), true));

  /** A platform for training, which scheduling one at a time leaves fragmented. */
  public static final Recipe PLATFORM =
      new Recipe(
          "platform",
          20,
          2000,
          0.95,
          List.of(Kind.TRAINING, Kind.GPU, Kind.GPU, Kind.BATCH, Kind.BATCH, Kind.SERVICE),
          false);

  public Recipe {
    if (clusters < 2 || workloads < 1) {
      throw new IllegalArgumentException("a fleet needs at least 2 clusters and 1 binding");
    }
  }

  /** Every kind of work, at 95% full. */
  public static Recipe mixed(int clusters, int workloads) {
    return new Recipe(workloads + "x" + clusters, clusters, workloads, 0.95, MIXED, false);
  }

  /** A standard recipe by name, or a mixed one such as {@code 30000x100}. */
  public static Recipe named(String name) {
    Matcher size = Pattern.compile("(\\d{1,7})x(\\d{1,5})").matcher(name);
    if (size.matches()) {
      return mixed(Integer.parseInt(size.group(2)), Integer.parseInt(size.group(1)));
    }
    for (Recipe recipe : STANDARD) {
      if (recipe.name.equals(name)) {
        return recipe;
      }
    }
    List<String> names = STANDARD.stream().map(Recipe::name).toList();
    throw new IllegalArgumentException(
        name + " is no file, no size such as 30000x100, and none of " + names);
  }
}
