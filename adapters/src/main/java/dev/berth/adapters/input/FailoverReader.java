package dev.berth.adapters.input;

import dev.berth.engine.model.FailoverPolicy;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Report;
import dev.berth.engine.needs.Field;
import java.util.List;

/** Reads a binding's failover policy, and what its clusters report. */
final class FailoverReader {
  private static final int DEFAULT_TOLERATION_SECONDS = 300;

  private FailoverReader() {}

  static FailoverPolicy policy(Field spec) {
    Field failover = spec.key("failover");
    if (!failover.present()) {
      return FailoverPolicy.NONE;
    }
    Field application = failover.key("application").spellChecked();
    Field toleration = application.at("decisionConditions.tolerationSeconds");
    return new FailoverPolicy(
        application.present()
            ? handling(application, toleration.count(DEFAULT_TOLERATION_SECONDS))
            : null,
        handling(failover.key("cluster").spellChecked(), 0),
        spec.key("propagateDeps").flag());
  }

  static List<Report> reports(Field status) {
    return status.key("aggregatedStatus").items(FailoverReader::report);
  }

  private static Report report(Field each) {
    return new Report(
        each.key("clusterName").text(),
        each.key("applied").flag(),
        each.key("appliedMessage").text(),
        each.key("health").text("Unknown"),
        each.key("status").value());
  }

  private static FailoverPolicy.Handling handling(Field block, int tolerationSeconds) {
    return new FailoverPolicy.Handling(
        purgeMode(block.key("purgeMode").spellChecked()),
        tolerationSeconds,
        block.key("gracePeriodSeconds").count(0),
        block.key("statePreservation").spellChecked().key("rules").items(FailoverReader::rule));
  }

  private static FailoverPolicy.StateRule rule(Field rule) {
    return new FailoverPolicy.StateRule(
        rule.key("aliasLabelName").required().text(), rule.key("jsonPath").required().text());
  }

  private static PurgeMode purgeMode(Field field) {
    // Bindings that older releases of Karmada wrote still have the second spellings.
    return switch (field.text("Gracefully")) {
      case "Directly", "Immediately" -> PurgeMode.DIRECTLY;
      case "Gracefully", "Graciously" -> PurgeMode.GRACEFULLY;
      case "Never" -> PurgeMode.NEVER;
      default -> {
        field.reject("must be Directly, Gracefully or Never");
        yield PurgeMode.GRACEFULLY;
      }
    };
  }
}
