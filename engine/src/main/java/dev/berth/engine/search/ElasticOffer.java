package dev.berth.engine.search;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Problem;

/**
 * The cheapest choice, in a {@link Relaxation}, of a binding that may be partial and pays a fine
 * for each copy or replica that it lacks.
 */
final class ElasticOffer {
  /** The least that any of its layouts costs, fines included. */
  double cost;

  double smoothCost;

  /** What the smoothed choice lacks and takes in all. */
  double lacking;

  double units;

  /** For a fan-out, the units that it takes on each of the clusters that it was offered. */
  final double[] unitsOn;

  private final double fine;
  private final double band;

  /** It starts from lacking everything, less what it is excused. */
  private ElasticOffer(double lacking, double fine, double band, int clusters) {
    this.lacking = lacking;
    this.fine = fine;
    this.band = band;
    cost = fine * lacking;
    smoothCost = cost;
    unitsOn = new double[clusters];
  }

  /** The share that is taken rises evenly from none to all within a band around breaking even. */
  static double share(double margin, double band) {
    return margin <= -band / 2 ? 0 : margin >= band / 2 ? 1 : 0.5 + margin / band;
  }

  /** The smoothed form of the margin or nothing, whichever is more. */
  static double gain(double margin, double band) {
    double share = share(margin, band);
    return share * margin + band / 2 * share * (1 - share);
  }

  static ElasticOffer divided(
      Item item, long excused, double unitCost, double smoothUnitCost, double fine, double band) {
    ElasticOffer offer = new ElasticOffer((double) item.units() - excused, fine, band, 0);
    offer.units =
        offer.take(item.minUnits(), unitCost, smoothUnitCost, true)
            + offer.take(item.units() - item.minUnits(), unitCost, smoothUnitCost, false);
    return offer;
  }

  /** {@code unitCosts} are those of the {@code clusters} that could hold a copy. */
  static ElasticOffer fanOut(
      Item item, long excused, int[] clusters, double[] unitCosts, double fine, double band) {
    boolean settled = item.role() == Item.Role.GROWING;
    int first = settled ? Problem.termOfCurrent(item) : 0;
    ElasticOffer best = under(first, item, excused, clusters, unitCosts, fine, band);
    for (int term = 1; !settled && term < item.profile().terms().size(); term++) {
      ElasticOffer offer = under(term, item, excused, clusters, unitCosts, fine, band);
      best = offer.cost < best.cost ? offer : best;
    }
    return best;
  }

  private static ElasticOffer under(
      int term,
      Item item,
      long excused,
      int[] clusters,
      double[] unitCosts,
      double fine,
      double band) {
    ElasticOffer offer =
        new ElasticOffer(
            (double) item.eligible(term).length - excused, fine, band, clusters.length);
    int cheapest = -1;
    for (int i = 0; i < clusters.length; i++) {
      if (item.eligible(term, clusters[i])
          && (cheapest < 0 || unitCosts[i] < unitCosts[cheapest])) {
        cheapest = i;
      }
    }
    if (cheapest < 0) {
      offer.cost = Double.POSITIVE_INFINITY;
    }
    for (int i = 0; i < clusters.length; i++) {
      if (item.eligible(term, clusters[i])) {
        boolean must =
            item.role() == Item.Role.GROWING ? item.current().has(clusters[i]) : i == cheapest;
        double copy = unitCosts[i] * item.units();
        offer.unitsOn[i] = offer.take(1, copy, copy, must) * item.units();
        offer.units += offer.unitsOn[i];
      }
    }
    return offer;
  }

  /** Takes the pieces if it must, or if they cost less than their fines. Gives how many. */
  private double take(int pieces, double price, double smoothPrice, boolean must) {
    double taken = must ? pieces : pieces * share(fine - smoothPrice, band);
    cost -= pieces * (must ? fine - price : Math.max(0, fine - price));
    smoothCost -= pieces * (must ? fine - smoothPrice : gain(fine - smoothPrice, band));
    lacking -= taken;
    return taken;
  }
}
