package dev.berth.api.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.context.BeanProvider;
import io.micronaut.http.HttpMethod;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.web.router.Router;
import io.micronaut.web.router.UriRouteInfo;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;

/** The OpenAPI description. Its paths are generated from the routes that the server really has. */
@Controller
final class OpenApiController {
  private final BeanProvider<Router> router;

  OpenApiController(BeanProvider<Router> router) {
    this.router = router;
  }

  @Api(value = "This description.", access = Access.READ, answer = "Object")
  @Get("/v1/openapi.json")
  JsonNode describe() throws IOException {
    ObjectNode document;
    try (InputStream schemas =
        Objects.requireNonNull(OpenApiController.class.getResourceAsStream("openapi.yaml"))) {
      document = (ObjectNode) new YAMLMapper().readTree(schemas);
    }
    ObjectNode paths = document.putObject("paths");
    router
        .get()
        .uriRoutes()
        .filter(route -> route.getHttpMethod() != HttpMethod.HEAD)
        .sorted(
            Comparator.comparing(
                    (UriRouteInfo<?, ?> route) -> route.getUriMatchTemplate().toString())
                .thenComparing(UriRouteInfo::getHttpMethodName))
        .forEach(
            route -> {
              Api api = route.getTargetMethod().getTargetMethod().getAnnotation(Api.class);
              if (api != null) {
                ObjectNode path = paths.withObjectProperty(route.getUriMatchTemplate().toString());
                describe(
                    route, api, path.putObject(route.getHttpMethodName().toLowerCase(Locale.ROOT)));
              }
            });
    return document;
  }

  private static void describe(UriRouteInfo<?, ?> route, Api api, ObjectNode operation) {
    String subject = route.getDeclaringType().getSimpleName().replace("Controller", "");
    operation
        .put("operationId", route.getTargetMethod().getMethodName() + subject)
        .put("summary", api.value());
    operation.putArray("tags").add(subject);
    ArrayNode security = operation.putArray("security");
    if (api.access() != Access.OPEN) {
      security
          .addObject()
          .putArray("token")
          .add(api.access() == Access.READ ? "read-only" : "read-write");
    }
    ArrayNode parameters = operation.putArray("parameters");
    for (String name : route.getUriMatchTemplate().getVariableNames()) {
      parameters
          .addObject()
          .put("name", name)
          .put("in", "path")
          .put("required", true)
          .putObject("schema")
          .put("type", "string");
    }
    for (Parameter each : api.query()) {
      ObjectNode schema =
          parameters
              .addObject()
              .put("name", each.key)
              .put("in", "query")
              .put("description", each.description)
              .putObject("schema");
      schema.put(
          "type", (each == Parameter.LIMIT || each == Parameter.WAVE) ? "integer" : "string");
      each.choices.forEach(choice -> schema.withArrayProperty("enum").add(choice));
    }
    if (!api.body().isEmpty()) {
      ObjectNode body = operation.putObject("requestBody").put("required", true);
      content(body, MediaType.APPLICATION_JSON, api.body());
      content(body, "application/yaml", api.body());
    }
    ObjectNode responses = operation.putObject("responses");
    ObjectNode success =
        responses
            .putObject(Integer.toString(api.status()))
            .put("description", HttpStatus.valueOf(api.status()).getReason());
    if (api.answer().contains("/")) {
      success
          .putObject("content")
          .putObject(api.answer())
          .putObject("schema")
          .put("type", "string");
    } else {
      content(success, MediaType.APPLICATION_JSON, api.answer());
    }
    content(
        responses.putObject("default").put("description", "A problem"),
        MediaType.APPLICATION_JSON_PROBLEM,
        "Problem");
  }

  private static void content(ObjectNode holder, String type, String schema) {
    holder
        .withObjectProperty("content")
        .putObject(type)
        .putObject("schema")
        .put("$ref", "#/components/schemas/" + schema);
  }
}
