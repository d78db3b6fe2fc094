package dev.berth.engine.explain;

import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.problem.Gang;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a gang does not start: the first member that finds no layout beside those before it. */
final class GangDiagnosis {
  private GangDiagnosis() {}

  /** The gang that a pending item waits with or for; null if only its own fit is in question. */
  static @Nullable Gang holdingBack(Item item) {
    Gang gang = item.waitingGang();
    return gang == null || (gang.mayStart() && gang.waiting().size() == 1) ? null : gang;
  }

  /** Why a lifted item is pending, in a gang or not. The ledger is left as it was. */
  static Finding of(Ledger ledger, LayoutFinder finder, Item lifted) {
    Gang gang = holdingBack(lifted);
    if (gang == null) {
      return new Diagnosis(ledger, finder, lifted).finding();
    }
    String rule = gang.verdict().reason().rule();
    if (!gang.mayStart()) {
      return new Finding(rule, Cause.GANG_INCOMPLETE, gang.whySplit(0), false);
    }
    ledger.land(lifted, lifted.current());
    List<Item> booked = new ArrayList<>();
    Finding own = null;
    for (int at = 0; own == null && at < gang.waiting().size(); at++) {
      Item member = gang.waiting().get(at);
      ledger.lift(member);
      Layout layout = finder.natural(member, LayoutRequest.QUICK);
      own = layout == null ? new Diagnosis(ledger, finder, member).finding() : null;
      ledger.land(member, layout == null ? member.current() : layout);
      booked.add(member);
    }
    for (Item member : booked) {
      ledger.lift(member);
      ledger.land(member, member.current());
    }
    ledger.lift(lifted);
    if (own == null) {
      return Finding.NO_LAYOUT_FOUND;
    }
    int fitting = booked.size() - 1;
    String beside =
        fitting == 0 ? "" : "beside " + fitting + " of its " + gang.waiting().size() + " members, ";
    String text =
        "%s starts whole, and %s%s does not fit: %s"
            .formatted(gang.verdict().reason().text(), beside, booked.get(fitting), own.text());
    return new Finding(rule, Cause.GANG_DOES_NOT_FIT, own.resource(), text, own.curable());
  }
}
