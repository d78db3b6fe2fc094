package dev.berth.adapters.report;

import dev.berth.engine.plan.Decision;
import java.math.BigDecimal;
import java.util.List;

/** A binding's breach of a rule that is soft or only warns. */
public record AdvisoryDocument(
    String rule,
    @Choices({"soft", "warn"}) String enforcement,
    String reason,
    @OmitEmpty List<String> clusters,
    BigDecimal size,
    String unit) {
  public static List<AdvisoryDocument> of(Decision decision) {
    return decision.advisories().stream()
        .map(
            each ->
                new AdvisoryDocument(
                    each.rule(),
                    each.enforcement().word(),
                    each.reason(),
                    each.clusters(),
                    new BigDecimal(each.sizeText()),
                    each.unit()))
        .toList();
  }
}
