package dev.berth.api.mcp;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.loop.StoreException;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.store.ConflictException;
import dev.berth.api.service.BusyException;
import dev.berth.api.service.Caller;
import dev.berth.api.service.ForbiddenException;
import dev.berth.engine.plan.SolverConfigException;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rules.RuleException;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import io.modelcontextprotocol.spec.McpSchema.ToolAnnotations;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/** Joins the descriptions in {@code tools.yaml} to their answers, for the SDK. */
final class Tools {
  /** The key of the {@link Caller} in a call's context. */
  static final String CALLER = "caller";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final TypeReference<Map<String, Object>> MAP = new TypeReference<>() {};
  private static final int MOST_PROBLEMS = 20;

  private final JsonNode catalogue = read();
  private final Function<Caller, FleetView> fleet;
  private final Consumer<Throwable> faults;

  /** Failures that are not the caller's doing also go to {@code faults}. */
  Tools(Function<Caller, FleetView> fleet, Consumer<Throwable> faults) {
    this.fleet = fleet;
    this.faults = faults;
  }

  private static JsonNode read() {
    try (InputStream yaml = Objects.requireNonNull(Tools.class.getResourceAsStream("tools.yaml"))) {
      return new YAMLMapper().readTree(yaml);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  String instructions() {
    return catalogue.path("instructions").asText();
  }

  List<SyncToolSpecification> all() {
    return catalogue.path("tools").valueStream().map(this::specification).toList();
  }

  private SyncToolSpecification specification(JsonNode entry) {
    String name = entry.path("name").asText();
    ObjectNode input = schema(entry, "input").put("additionalProperties", false);
    Tool tool =
        Tool.builder(name, JSON.convertValue(input, MAP))
            .title(entry.path("title").asText())
            .description(entry.path("description").asText())
            .outputSchema(JSON.convertValue(schema(entry, "output"), MAP))
            .annotations(
                ToolAnnotations.builder()
                    .readOnlyHint(true)
                    .destructiveHint(false)
                    .idempotentHint(true)
                    .openWorldHint(false)
                    .build())
            .build();
    return new SyncToolSpecification(
        tool, (context, request) -> call(entry, (Caller) context.get(CALLER), request));
  }

  /** The tool's own properties, and then those of paging. */
  private ObjectNode schema(JsonNode entry, String side) {
    ObjectNode schema = JSON.createObjectNode().put("type", "object");
    schema.setAll((ObjectNode) entry.path(side));
    schema.withObjectProperty("properties").setAll((ObjectNode) catalogue.at("/paging/" + side));
    return schema;
  }

  private CallToolResult call(JsonNode entry, Caller caller, CallToolRequest request) {
    FleetView view = fleet.apply(caller);
    JsonNode arguments =
        JSON.valueToTree(Objects.requireNonNullElse(request.arguments(), Map.of()));
    try {
      if (!caller.operator() && !entry.path("scoped").asBoolean()) {
        throw new ForbiddenException("this needs an operator's token");
      }
      ToolResult result = new ToolHandlers(view).answer(entry.path("name").asText(), arguments);
      view.redact(result.body());
      ObjectNode page =
          result.page(
              arguments.path("offset").asInt(),
              arguments.path("limit").asInt(ToolResult.DEFAULT_LIMIT));
      return CallToolResult.builder()
          .addTextContent(page.toString())
          .structuredContent(JSON.convertValue(page, MAP))
          .isError(false)
          .build();
    } catch (RuntimeException | OutOfMemoryError failure) {
      String why =
          failure instanceof ForbiddenException
              ? String.valueOf(failure.getMessage())
              : view.redact(TextNode.valueOf(why(failure))).asText();
      return CallToolResult.builder()
          .addTextContent(ToolResult.shortened(why, ToolResult.MOST_CHARACTERS / 4))
          .isError(true)
          .build();
    }
  }

  private String why(Throwable failure) {
    if (failure instanceof BadInputException bad) {
      return Text.some(bad.problems(), MOST_PROBLEMS);
    }
    if (failure instanceof BusyException || failure instanceof StoreException) {
      return failure.getMessage() + ". Try again shortly.";
    }
    if (failure instanceof ToolException
        || failure instanceof BadOperationException
        || failure instanceof ConflictException
        || failure instanceof RuleException
        || failure instanceof SolverConfigException) {
      return String.valueOf(failure.getMessage());
    }
    faults.accept(failure);
    return "A fault in Berth. Its standard error has the cause.";
  }
}
