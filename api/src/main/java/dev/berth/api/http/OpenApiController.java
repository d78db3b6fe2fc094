package dev.berth.api.http;

import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.context.BeanProvider;
import io.micronaut.core.util.SupplierUtil;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.micronaut.web.router.Router;
import java.util.function.Supplier;

/** Serves the description of the routes that the server really has. */
@Controller
final class OpenApiController {
  /** Made by the first request for it, so that it costs the start nothing. */
  private final Supplier<JsonBytes<Object>> description;

  OpenApiController(BeanProvider<Router> router) {
    description = SupplierUtil.memoized(() -> JsonBytes.of(OpenApi.describe(router.get())));
  }

  @Api(value = "This description.", access = Access.READ, scoped = true)
  @Get("/v1/openapi.json")
  @ExecuteOn(Requests.WORKERS)
  JsonBytes<Object> describe() {
    return description.get();
  }
}
