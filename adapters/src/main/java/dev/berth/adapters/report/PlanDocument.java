package dev.berth.adapters.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.ClusterUse;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import dev.berth.engine.plan.Tier;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;

/** A plan for programs to read. It holds no timing, so that equal plans give equal bytes. */
public final class PlanDocument {
  /** Raised only when a field goes or changes its meaning. */
  private static final int VERSION = 1;

  private PlanDocument() {}

  public static void write(Plan plan, Syntax syntax, OutputStream out) throws IOException {
    syntax.write(
        generator -> {
          generator.writeStartObject();
          writeFields(plan, generator);
          generator.writeEndObject();
        },
        out);
  }

  /** Writes the plan's fields into an object that the caller has opened and may add to. */
  public static void writeFields(Plan plan, JsonGenerator out) throws IOException {
    out.writeNumberField("version", VERSION);
    out.writeStringField("solver", plan.solver());
    out.writeNumberField("seed", plan.seed());
    out.writeBooleanField("verified", plan.verified());
    out.writeStringField("ending", Names.of(plan.ending()));
    summary(plan, out);
    out.writeArrayFieldStart("priorities");
    for (Tier tier : plan.tiers()) {
      tier(tier, plan.verified(), out);
    }
    out.writeEndArray();
    strings("warnings", plan.warnings(), out);
    out.writeArrayFieldStart("clusters");
    for (ClusterUse use : plan.clusters()) {
      cluster(use, out);
    }
    out.writeEndArray();
    out.writeArrayFieldStart("placements");
    for (Decision decision : plan.decisions()) {
      writePlacement(decision, out);
    }
    out.writeEndArray();
  }

  /** Writes one entry of {@code placements}. */
  public static void writePlacement(Decision decision, JsonGenerator out) throws IOException {
    Workload workload = decision.workload();
    out.writeStartObject();
    out.writeStringField("kind", workload.id().bindingKind());
    out.writeStringField("namespace", workload.namespace());
    out.writeStringField("name", workload.id().name());
    out.writeStringField("status", Names.of(decision.status()));
    shares("clusters", decision.clusters(), out);
    if (decision.changed() && workload.running()) {
      shares("before", workload.clusters(), out);
    }
    if (decision.priority() != 0) {
      out.writeNumberField("priority", decision.priority());
    }
    unlessEmpty("term", decision.term(), out);
    unlessEmpty("reason", decision.reason(), out);
    unlessEmpty("rule", decision.rule(), out);
    unlessEmpty("cause", decision.cause(), out);
    unlessEmpty("difference", decision.difference(), out);
    unlessEmpty("skipped", decision.skipped(), out);
    unlessEmpty("follows", decision.follows(), out);
    unlessEmpty("consequences", decision.consequences(), out);
    if (workload.dispatchSuspended()) {
      out.writeBooleanField("dispatchSuspended", true);
    }
    unlessEmpty("dispatchSuspendedOn", workload.dispatchSuspendedOn(), out);
    if (!decision.drift().isEmpty()) {
      drift(decision.drift(), out);
    }
    out.writeEndObject();
  }

  private static void summary(Plan plan, JsonGenerator out) throws IOException {
    out.writeObjectFieldStart("summary");
    out.writeNumberField("bindings", plan.decisions().size());
    for (Status status : Status.values()) {
      out.writeNumberField(Names.of(status).toLowerCase(Locale.ROOT), plan.count(status));
    }
    if (plan.verified()) {
      out.writeNumberField("gain", plan.gain());
      out.writeBooleanField("optimal", plan.optimal());
      out.writeNumberField("gap", plan.gap());
    }
    out.writeEndObject();
  }

  private static void tier(Tier tier, boolean verified, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeNumberField("priority", tier.priority());
    out.writeNumberField("bindings", tier.bindings());
    out.writeNumberField("placed", tier.placed());
    if (verified) {
      out.writeNumberField("oneAtATime", tier.oneAtATime());
      out.writeNumberField("bound", tier.bound());
    }
    out.writeEndObject();
  }

  private static void cluster(ClusterUse use, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeStringField("name", use.cluster().name());
    if (use.cluster().capacityKnown()) {
      resources("allocatable", use.cluster().allocatable(), out);
    }
    resources("before", use.cluster().used(), out);
    resources("after", use.after(), out);
    if (use.growth().names().stream().anyMatch(use.growth()::has)) {
      resources("growth", use.growth(), out);
    }
    out.writeEndObject();
  }

  private static void resources(String field, Resources resources, JsonGenerator out)
      throws IOException {
    out.writeObjectFieldStart(field);
    for (String name : resources.names()) {
      out.writeStringField(name, resources.quantity(name).toString());
    }
    out.writeEndObject();
  }

  public static void shares(String field, List<Share> shares, JsonGenerator out)
      throws IOException {
    out.writeArrayFieldStart(field);
    for (Share share : shares) {
      out.writeStartObject();
      out.writeStringField("name", share.cluster());
      out.writeNumberField("replicas", share.replicas());
      out.writeEndObject();
    }
    out.writeEndArray();
  }

  private static void drift(List<Obstacle> obstacles, JsonGenerator out) throws IOException {
    out.writeArrayFieldStart("drift");
    for (Obstacle obstacle : obstacles) {
      out.writeStartObject();
      unlessEmpty("cluster", obstacle.cluster(), out);
      unlessEmpty("rule", obstacle.rule(), out);
      out.writeStringField("reason", obstacle.text());
      out.writeEndObject();
    }
    out.writeEndArray();
  }

  private static void unlessEmpty(String field, String value, JsonGenerator out)
      throws IOException {
    if (!value.isEmpty()) {
      out.writeStringField(field, value);
    }
  }

  private static void unlessEmpty(String field, List<String> values, JsonGenerator out)
      throws IOException {
    if (!values.isEmpty()) {
      strings(field, values, out);
    }
  }

  private static void strings(String field, List<String> values, JsonGenerator out)
      throws IOException {
    out.writeArrayFieldStart(field);
    for (String value : values) {
      out.writeString(value);
    }
    out.writeEndArray();
  }
}
