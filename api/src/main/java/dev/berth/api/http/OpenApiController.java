package dev.berth.api.http;

import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.context.BeanProvider;
import io.micronaut.core.util.SupplierUtil;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.web.router.Router;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Serves the description of the routes that the server really has. */
@Controller
final class OpenApiController {
  /** Made by the first request for it, so that it costs the start nothing. */
  private final Supplier<Object> description;

  private final Requests requests;

  OpenApiController(BeanProvider<Router> router, Requests requests) {
    this.requests = requests;
    description = SupplierUtil.memoized(() -> OpenApi.describe(router.get()));
  }

  @Api(value = "This description.", access = Access.READ, scoped = true)
  @Get("/v1/openapi.json")
  CompletableFuture<JsonBytes<Object>> describe() {
    return requests.answer(description);
  }
}
