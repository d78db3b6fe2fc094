package dev.berth.api.http;

import dev.berth.api.mcp.Endpoint;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.core.util.SupplierUtil;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * MCP's Streamable HTTP transport, with no sessions and no streams. The router's 405 to a GET is
 * how the protocol says so.
 */
@Controller
final class McpController {
  private final Requests requests;

  /** Made by the first worker that needs it, since the SDK is slow to load. */
  private final Supplier<Endpoint> endpoint;

  McpController(Service service, Requests requests) {
    this.requests = requests;
    endpoint = SupplierUtil.memoized(() -> Endpoint.of(service, requests.planners()));
  }

  @Api(
      value = "Answers one JSON-RPC message of the Model Context Protocol. Its tools only read.",
      access = Access.READ,
      scoped = true,
      body = Object.class)
  @Post("/mcp")
  CompletableFuture<HttpResponse<byte[]>> message(HttpRequest<?> request) {
    String revision = request.getHeaders().get("MCP-Protocol-Version");
    if (revision != null && !Endpoint.REVISIONS.contains(revision)) {
      throw new Refusal(
          HttpStatus.BAD_REQUEST,
          "MCP-Protocol-Version must be one of " + String.join(", ", Endpoint.REVISIONS));
    }
    return requests.submitBody(
        request,
        body ->
            endpoint
                .get()
                .handle(new String(body, StandardCharsets.UTF_8), Requests.caller(request))
                .thenApply(McpController::response));
  }

  private static HttpResponse<byte[]> response(Endpoint.Reply reply) {
    if (reply.json().isEmpty()) {
      return HttpResponse.accepted();
    }
    return HttpResponse.status(reply.understood() ? HttpStatus.OK : HttpStatus.BAD_REQUEST)
        .contentType(MediaType.APPLICATION_JSON_TYPE)
        .body(reply.json().getBytes(StandardCharsets.UTF_8));
  }
}
