package dev.berth.engine.verdict;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a rule is enforced.
 *
 * @param penalty what each unit of a breach costs while the rule is soft; 0 if none is given
 */
public record RuleMode(Enforcement enforcement, double penalty) {
  public static final RuleMode ENFORCED = new RuleMode(Enforcement.ENFORCED, 0);

  private static final BigDecimal MOST = BigDecimal.TEN.pow(15);
  private static final BigDecimal LEAST = new BigDecimal("0.000001");

  /** The verdicts that forbid something by an amount, and {@code join}, which those may name. */
  private static final Set<Class<? extends Verdict>> BREAKABLE =
      Set.of(
          Verdict.Bar.class,
          Verdict.Confine.class,
          Verdict.Spread.class,
          Verdict.Skew.class,
          Verdict.Bound.class,
          Verdict.Ceiling.class,
          Verdict.Pin.class,
          Verdict.Stay.class,
          Verdict.Keep.class,
          Verdict.FixedCount.class,
          Verdict.GrowOnly.class,
          Verdict.ShedFirst.class,
          Verdict.Join.class,
          Verdict.Gang.class,
          Verdict.GroupSpread.class,
          Verdict.Beside.class,
          Verdict.Capacity.class,
          Verdict.Retain.class,
          Verdict.Limit.class,
          Verdict.ShareLimit.class,
          Verdict.CostLimit.class,
          Verdict.Reserve.class);

  /**
   * Reads a mode as a user writes it.
   *
   * @throws IllegalArgumentException with what is wrong
   */
  public static RuleMode parse(String word, @Nullable String penalty) {
    Enforcement enforcement =
        Arrays.stream(Enforcement.values())
            .filter(each -> each.word().equals(word))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "the enforcement is warn, soft or enforced, not \"" + word + "\""));
    return new RuleMode(enforcement, penalty == null ? 0 : penalty(penalty));
  }

  private static double penalty(String written) {
    String complaint = "a penalty is a number from 0.000001 to 1e15, not \"" + written + "\"";
    try {
      BigDecimal number = new BigDecimal(written);
      if (number.compareTo(LEAST) < 0 || number.compareTo(MOST) > 0) {
        throw new IllegalArgumentException(complaint);
      }
      return number.doubleValue();
    } catch (NumberFormatException noNumber) {
      throw new IllegalArgumentException(complaint, noNumber);
    }
  }

  public boolean enforced() {
    return enforcement == Enforcement.ENFORCED;
  }

  public boolean soft() {
    return enforcement == Enforcement.SOFT;
  }

  /** Whether a rule in this mode may give the verdict. */
  boolean accepts(Verdict verdict) {
    return !soft()
        || BREAKABLE.contains(verdict.getClass())
        || (verdict instanceof Verdict.Member member && member.weight() == 0);
  }

  /** Why a soft rule may not give some verdict. */
  public static String cannotBeSoft(String verdict) {
    return verdict
        + " cannot be soft, since it has no breach to put a penalty on;"
        + " give it in a rule of its own, enforced or under warn";
  }
}
