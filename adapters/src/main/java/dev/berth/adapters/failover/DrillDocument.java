package dev.berth.adapters.failover;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.adapters.report.Names;
import dev.berth.adapters.report.Syntax;
import dev.berth.engine.failover.DrillReport;
import dev.berth.engine.failover.LossOutcome;
import dev.berth.engine.failover.QuotaAdvice;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A drill for programs to read. It holds no timing, so that equal drills give equal bytes. */
public final class DrillDocument {
  /** Raised only when a field goes or changes its meaning. */
  private static final int VERSION = 1;

  private DrillDocument() {}

  public static void write(DrillReport report, Syntax syntax, OutputStream out) throws IOException {
    syntax.write(
        generator -> {
          generator.writeStartObject();
          writeFields(report, generator);
          generator.writeEndObject();
        },
        out);
  }

  /** Writes the drill's fields into an object that the caller has opened and may add to. */
  public static void writeFields(DrillReport report, JsonGenerator out) throws IOException {
    out.writeNumberField("version", VERSION);
    out.writeStringField("ending", Names.of(report.ending()));
    out.writeBooleanField("survives", report.survives());
    out.writeObjectFieldStart("summary");
    out.writeNumberField("losses", report.losses());
    out.writeNumberField("tried", report.lossOutcomes().size());
    out.writeNumberField("survived", report.survived());
    out.writeEndObject();
    Json.strings("warnings", report.warnings(), out);
    QuotaAdvice advice = report.advice();
    if (advice != null) {
      out.writeObjectFieldStart("recommendation");
      Json.objects(
          "quotas",
          advice.caps(),
          out,
          cap -> {
            out.writeStringField("namespace", cap.quota().namespace());
            Json.texts("overall", cap.quota().overall().asMap(), out);
            Json.texts("used", cap.used().asMap(), out);
          });
      Json.strings("excess", advice.excess(), out);
      out.writeEndObject();
    }
    Json.objects("losses", report.lossOutcomes(), out, outcome -> loss(outcome, out));
  }

  /** The recommended quotas as a List of FederatedResourceQuotas, which is empty without any. */
  public static void writeQuotas(DrillReport report, OutputStream stream) throws IOException {
    QuotaAdvice advice = report.advice();
    Syntax.YAML.write(
        out -> {
          out.writeStartObject();
          out.writeStringField("apiVersion", "v1");
          out.writeStringField("kind", "List");
          Json.objects(
              "items",
              advice == null ? List.of() : advice.caps(),
              out,
              cap -> quota(cap.quota(), out));
          out.writeEndObject();
        },
        stream);
  }

  private static void quota(Quota quota, JsonGenerator out) throws IOException {
    out.writeStringField("apiVersion", "policy.karmada.io/v1alpha1");
    out.writeStringField("kind", "FederatedResourceQuota");
    Json.texts(
        "metadata",
        new TreeMap<>(Map.of("name", quota.name(), "namespace", quota.namespace())),
        out);
    out.writeObjectFieldStart("spec");
    Json.texts("overall", quota.overall().asMap(), out);
    out.writeEndObject();
  }

  private static void loss(LossOutcome outcome, JsonGenerator out) throws IOException {
    int stranded = outcome.stranded().size();
    out.writeStringField("name", outcome.loss().name());
    Json.strings("clusters", outcome.loss().clusters(), out);
    out.writeNumberField("moved", outcome.displaced().size() - stranded);
    out.writeNumberField("stranded", stranded);
    out.writeBooleanField("joint", outcome.joint());
    Json.texts("short", outcome.shortfall().asMap(), out);
    out.writeObjectFieldStart("add");
    for (Map.Entry<String, Resources> addition : outcome.additions().entrySet()) {
      Json.texts(addition.getKey(), addition.getValue().asMap(), out);
    }
    out.writeEndObject();
    Json.objects(
        "workloads",
        outcome.displaced(),
        out,
        each -> {
          Json.displaced(each, out);
          if (each.stranded()) {
            out.writeBooleanField(
                "crowdedOut", !outcome.beyondRoom().contains(each.workload().id()));
          }
        });
  }
}
