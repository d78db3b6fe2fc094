package dev.berth.api.http;

import dev.berth.adapters.input.BindingsWriter;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.report.PlanDocument;
import dev.berth.adapters.report.Syntax;
import dev.berth.api.cli.Planning;
import dev.berth.api.cli.WarmUp;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Plans a request's body under the server's rules. It stores nothing, and is thread-safe. */
final class PlanService {
  private static final String BODY = "request body";

  private final RuleBook rules;
  private final boolean customised;
  private final PlanOptions defaults;

  PlanService(RuleBook rules, boolean customised, PlanOptions defaults) {
    this.rules = rules;
    this.customised = customised;
    this.defaults = defaults;
  }

  /** The plan as JSON, or as Karmada's bindings. */
  byte[] plan(InputStream body, PlanQuery query) throws IOException {
    PlanOptions options = query.solver() == null ? defaults : defaults.withSolver(query.solver());
    Snapshot snapshot = SnapshotReader.read(List.of(Source.of(BODY, body)), () -> rules);
    Plan plan = Planning.of(snapshot, rules, customised, options.solver()).plan(options);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    if (query.bindings()) {
      BindingsWriter.write(snapshot, plan, out);
    } else {
      PlanDocument.write(plan, Syntax.JSON, out);
    }
    return out.toByteArray();
  }

  /** Loads and initialises what a request needs, so that the first is not slow. */
  void warmUp() throws IOException {
    try (InputStream fleet = WarmUp.fleet()) {
      plan(fleet, new PlanQuery(null, false));
    } catch (RuleException unsuited) {
      // The user's rules may count on labels that only their own fleet has.
    }
  }
}
