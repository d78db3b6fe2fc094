package dev.berth.api.mcp;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.api.service.Caller;
import dev.berth.api.service.Service;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.jackson2.DefaultJsonSchemaValidator;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/** The SDK's stateless server, as a function from one message to its reply, for both transports. */
public final class Endpoint {
  /** The revisions of the protocol that it speaks, oldest first. */
  public static final List<String> REVISIONS =
      List.of(
          ProtocolVersions.MCP_2024_11_05,
          ProtocolVersions.MCP_2025_03_26,
          ProtocolVersions.MCP_2025_06_18,
          ProtocolVersions.MCP_2025_11_25);

  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(JSON);

  /**
   * What to send back.
   *
   * @param json on one line; empty for a message that takes no reply
   * @param understood false if what came was no JSON-RPC message
   */
  public record Reply(String json, boolean understood) {}

  private final McpStatelessServerHandler handler;

  Endpoint(Function<Caller, FleetView> fleet, Consumer<Throwable> faults) {
    Tools tools = new Tools(fleet, faults);
    Transport transport = new Transport();
    McpServer.sync(transport)
        .serverInfo(
            "berth",
            Objects.requireNonNullElse(
                Endpoint.class.getPackage().getImplementationVersion(), "unpackaged"))
        .instructions(tools.instructions())
        .capabilities(McpSchema.ServerCapabilities.builder().tools(false).build())
        .jsonMapper(MAPPER)
        .jsonSchemaValidator(new DefaultJsonSchemaValidator())
        .validateToolInputs(true)
        .tools(tools.all())
        .build();
    handler = Objects.requireNonNull(transport.handler);
  }

  /** The tools on a service's fleet. Explanations and dry runs go to {@code planner}. */
  public static Endpoint of(Service service, Executor planner) {
    return new Endpoint(
        caller -> new ServedFleet(service, planner, caller),
        fault -> LoggerFactory.getLogger(Endpoint.class).error("a tool failed", fault));
  }

  /** Tools run on the SDK's threads, so this returns at once. */
  public CompletableFuture<Reply> handle(String text, Caller caller) {
    JSONRPCMessage message;
    try {
      if (!JSON.readTree(text).isObject()) {
        return refusal(ErrorCodes.INVALID_REQUEST, "send one JSON-RPC message, and no batch");
      }
    } catch (IOException malformed) {
      return refusal(ErrorCodes.PARSE_ERROR, "the message is not JSON, or is too large");
    }
    try {
      message = McpSchema.deserializeJsonRpcMessage(MAPPER, text);
    } catch (IOException | IllegalArgumentException malformed) {
      return refusal(ErrorCodes.INVALID_REQUEST, "the message is not JSON-RPC");
    }
    if (!(message instanceof JSONRPCRequest request)) {
      // With no session and no request of its own, it has no use for the other kinds.
      return CompletableFuture.completedFuture(new Reply("", true));
    }
    // The SDK throws, instead of answering, when it cannot read a request's parameters.
    return Mono.defer(
            () ->
                handler.handleRequest(
                    McpTransportContext.create(Map.of(Tools.CALLER, caller)), request))
        .onErrorReturn(
            JSONRPCResponse.error(
                request.id(),
                new JSONRPCResponse.JSONRPCError(
                    ErrorCodes.INVALID_PARAMS, "the params do not suit the method")))
        .map(response -> new Reply(JSON.valueToTree(response).toString(), true))
        .toFuture();
  }

  /** By hand, since the SDK's responses cannot have the null id that JSON-RPC asks for here. */
  private static CompletableFuture<Reply> refusal(int code, String why) {
    ObjectNode response = JSON.createObjectNode().put("jsonrpc", McpSchema.JSONRPC_VERSION);
    response.putNull("id").putObject("error").put("code", code).put("message", why);
    return CompletableFuture.completedFuture(new Reply(response.toString(), false));
  }

  /** The SDK hands its server to a transport, and this one only keeps it. */
  private static final class Transport implements McpStatelessServerTransport {
    private @Nullable McpStatelessServerHandler handler;

    @Override
    public void setMcpHandler(McpStatelessServerHandler built) {
      handler = built;
    }

    @Override
    public List<String> protocolVersions() {
      return REVISIONS;
    }

    @Override
    public Mono<Void> closeGracefully() {
      return Mono.empty();
    }
  }
}
