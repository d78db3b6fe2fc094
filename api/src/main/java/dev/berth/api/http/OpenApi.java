package dev.berth.api.http;

import dev.berth.adapters.report.OmitEmpty;
import dev.berth.api.service.AnyOf;
import dev.berth.api.service.EventType;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.http.HttpMethod;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.web.router.Router;
import io.micronaut.web.router.UriRouteInfo;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The OpenAPI description, made from each route's {@link Api} and the type that it returns. */
final class OpenApi {
  private record ApiOperation(
      String operationId,
      String summary,
      @OmitEmpty String description,
      List<String> tags,
      List<Object> security,
      List<ApiParameter> parameters,
      @Nullable Object requestBody,
      Map<String, Object> responses) {}

  private record ApiParameter(
      String name, String in, boolean required, @OmitEmpty String description, Object schema) {}

  private record ApiDescription(Object components, ApiInfo info, String openapi, Object paths) {}

  private record ApiInfo(String description, String title, String version) {}

  private record SecurityScheme(String description, String scheme, String type) {}

  private record EventSchema(Object properties, List<String> required, String title, String type) {}

  private static final Map<String, String> TEXT = Map.of("type", "string");
  private static final ApiInfo INFO =
      new ApiInfo(
          "Schedules workloads on a fleet of Kubernetes clusters. In a path, the namespace \"-\" means none.",
          "Berth",
          "1");
  private static final SecurityScheme TOKEN =
      new SecurityScheme(
          "Needed only where the server was started with --tokens.", "bearer", "http");

  private final Schemas schemas = new Schemas();

  private OpenApi() {}

  static Object describe(Router router) {
    OpenApi api = new OpenApi();
    Map<String, Map<String, ApiOperation>> paths = new HashMap<>();
    for (UriRouteInfo<?, ?> route : router.uriRoutes().toList()) {
      Method method = route.getTargetMethod().getTargetMethod();
      if (route.getHttpMethod() != HttpMethod.HEAD && method.isAnnotationPresent(Api.class)) {
        paths
            .computeIfAbsent(route.getUriMatchTemplate().toString(), first -> new HashMap<>())
            .put(
                route.getHttpMethodName().toLowerCase(Locale.ROOT),
                api.operation(method, route.getUriMatchTemplate().getVariableNames()));
      }
    }
    Object components =
        Map.of("securitySchemes", Map.of("token", TOKEN), "schemas", api.schemas.definitions());
    return new ApiDescription(components, INFO, "3.1.0", paths);
  }

  private ApiOperation operation(Method method, List<String> variables) {
    Api api = method.getAnnotation(Api.class);
    String subject = method.getDeclaringClass().getSimpleName().replace("Controller", "");
    Map<String, Object> responses = new HashMap<>();
    for (int status : api.status()) {
      responses.put(
          Integer.toString(status),
          response(
              HttpStatus.valueOf(status).getReason(), api.media(), answer(method, api.media())));
    }
    responses.put(
        "default",
        response(
            "A problem", MediaType.APPLICATION_JSON_PROBLEM, schemas.of(ProblemDocument.class)));
    return new ApiOperation(
        method.getName() + subject,
        api.value(),
        api.details(),
        List.of(subject),
        api.access() == Access.OPEN ? List.of() : List.of(Map.of("token", roles(api))),
        Stream.of(
                variables.stream().map(name -> new ApiParameter(name, "path", true, "", TEXT)),
                Stream.of(api.query()).map(OpenApi::parameter),
                Stream.of(api.headers())
                    .map(
                        each ->
                            new ApiParameter(each.key, "header", false, each.description, TEXT)))
            .flatMap(Function.identity())
            .toList(),
        api.body() == void.class ? null : body(api.body()),
        responses);
  }

  private static List<String> roles(Api api) {
    String access = api.access() == Access.READ ? "read-only" : "read-write";
    return api.scoped() ? List.of(access) : List.of(access, "operator");
  }

  private static ApiParameter parameter(Parameter query) {
    return new ApiParameter(
        query.key,
        "query",
        false,
        query.description,
        query.numeric()
            ? Map.of("type", "integer")
            : query.choices.isEmpty() ? TEXT : Map.of("type", "string", "enum", query.choices));
  }

  private Object body(Class<?> type) {
    Object content = Map.of("schema", schemas.ofRequest(type));
    return Map.of(
        "required",
        true,
        "content",
        Map.of(MediaType.APPLICATION_JSON, content, "application/yaml", content));
  }

  private static Object response(String description, String media, Object schema) {
    return Map.of("description", description, "content", Map.of(media, Map.of("schema", schema)));
  }

  private Object answer(Method method, String media) {
    AnyOf several = method.getAnnotation(AnyOf.class);
    if (several != null) {
      return Map.of("anyOf", Stream.of(several.value()).map(schemas::of).toList());
    }
    return switch (media) {
      case MediaType.APPLICATION_JSON -> schemas.of(method.getGenericReturnType());
      case MediaType.TEXT_EVENT_STREAM ->
          Map.of("oneOf", Stream.of(EventType.values()).map(this::event).toList());
      default -> TEXT;
    };
  }

  /** OpenAPI 3.1 has no word for a stream's items, so the schema is that of one event. */
  private EventSchema event(EventType type) {
    Object name = Map.of("type", "string", "enum", List.of(type));
    return new EventSchema(
        Map.of("id", TEXT, "event", name, "data", schemas.of(type.document)),
        List.of("event", "data"),
        type.word() + " event",
        "object");
  }
}
