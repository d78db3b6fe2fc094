package dev.berth.api.http;

import dev.berth.adapters.report.Json;
import dev.berth.api.service.Caller;
import dev.berth.api.service.ForbiddenException;
import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.JsonLog;
import dev.berth.api.service.Redaction;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.core.annotation.Order;
import io.micronaut.core.order.Ordered;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.http.filter.FilterContinuation;
import io.micronaut.web.router.MethodBasedRouteInfo;
import io.micronaut.web.router.RouteAttributes;
import io.micronaut.web.router.RouteInfo;
import io.micronaut.web.router.UriRouteInfo;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * Every request passes here: its origin, its token, its scope, its query and the limits are
 * checked, and it is timed. A change, or a refusal of a known caller, is logged.
 */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
@Order(Ordered.HIGHEST_PRECEDENCE)
final class Guard {
  private static final Logger LOG = LoggerFactory.getLogger(Guard.class);
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[(::1|(0:){7}1)])(:\\d+)?");

  /** What a route's {@link Api} says. The query is null where nothing is known of it. */
  private record Terms(
      String name, Access access, boolean scoped, @Nullable List<Parameter> query) {}

  private static final Terms NO_ROUTE = new Terms("none", Access.READ, true, null);

  private final Map<RouteInfo<?>, Terms> known = new ConcurrentHashMap<>();
  private final Settings settings;
  private final Service service;
  private final Admission admission;

  Guard(Settings settings, Service service, Admission admission) {
    this.settings = settings;
    this.service = service;
    this.admission = admission;
  }

  @RequestFilter
  Publisher<HttpResponse<?>> guard(
      HttpRequest<?> request, FilterContinuation<Publisher<MutableHttpResponse<?>>> next) {
    long start = System.nanoTime();
    Terms terms =
        RouteAttributes.getRouteInfo(request)
            .map(route -> known.computeIfAbsent(route, Guard::termsOf))
            .orElse(NO_ROUTE);
    if (terms.access == Access.OPEN) {
      return Mono.from(next.proceed())
          .map(response -> answered(written(Caller.ANONYMOUS, response), terms, start));
    }
    Admission.Ticket ticket;
    Caller caller;
    try {
      caller = identify(request);
      request.setAttribute(Requests.CALLER, caller);
      checkAccess(request, terms, caller);
      if (terms.query != null) {
        Parameter.check(request, terms.query);
      }
      ticket = admission.enter(request.getContentLength());
    } catch (RuntimeException refused) {
      return Mono.just(
          answered(logged(request, terms, FailureHandler.answer(refused)), terms, start));
    }
    request.setAttribute(Upload.TICKET, ticket);
    return Mono.from(next.proceed())
        .map(
            response ->
                request.getAttribute(Writes.REPLAYED).isPresent()
                    ? response.header("Idempotent-Replayed", "true")
                    : response)
        .<HttpResponse<?>>map(
            response -> answered(logged(request, terms, written(caller, response)), terms, start))
        .doFinally(ending -> ticket.leave());
  }

  /** Writes a route's record as JSON, with only what the caller may see. */
  private MutableHttpResponse<?> written(Caller caller, MutableHttpResponse<?> response) {
    Redaction redaction = service.redaction();
    if (response.body() instanceof ProblemDocument problem) {
      // A 403 holds only the caller's own words, and a change to those would say what exists.
      return response.code() == HttpStatus.FORBIDDEN.getCode()
          ? response
          : response.body(problem.reworded(text -> redaction.text(caller, text)));
    }
    if (!(response.body() instanceof Record document)) {
      return response;
    }
    byte[] json = document instanceof JsonBytes<?> ready ? ready.utf8() : Json.bytes(document);
    try {
      return response.body(redaction.json(caller, json)).contentType(MediaType.APPLICATION_JSON);
    } catch (ForbiddenException foreign) {
      return FailureHandler.answer(foreign);
    }
  }

  private static MutableHttpResponse<?> logged(
      HttpRequest<?> request, Terms terms, MutableHttpResponse<?> response) {
    String name = request.getAttribute(Requests.CALLER, Caller.class).map(Caller::name).orElse("");
    if (!name.isEmpty()
        && (needed(request, terms) == Access.WRITE
            || response.code() == HttpStatus.FORBIDDEN.getCode())) {
      LOG.atInfo()
          .addKeyValue(JsonLog.CALLER, name)
          .log(
              "{} {}: {}{}",
              request.getMethodName(),
              request.getPath(),
              response.code(),
              request.getAttribute(Requests.OBJECTS, String.class).map(", "::concat).orElse(""));
    }
    return response;
  }

  private HttpResponse<?> answered(MutableHttpResponse<?> response, Terms terms, long start) {
    service
        .metrics()
        .answered(terms.name, response.code(), Duration.ofNanos(System.nanoTime() - start));
    return response.header("X-Content-Type-Options", "nosniff");
  }

  private static Terms termsOf(RouteInfo<?> route) {
    Api api =
        route instanceof MethodBasedRouteInfo<?, ?> method
            ? method.getTargetMethod().getTargetMethod().getAnnotation(Api.class)
            : null;
    String name =
        route instanceof UriRouteInfo<?, ?> uri
            ? uri.getHttpMethodName() + " " + uri.getUriMatchTemplate()
            : "other";
    return api == null
        ? new Terms(name, Access.WRITE, false, null)
        : new Terms(name, api.access(), api.scoped(), List.of(api.query()));
  }

  private Caller identify(HttpRequest<?> request) {
    if (!settings.tokens().required()) {
      checkOrigin(request);
    }
    return settings
        .tokens()
        .of(request.getHeaders().get("Authorization"))
        .orElseThrow(
            () ->
                new Refusal(
                    HttpStatus.UNAUTHORIZED,
                    "send a known token as \"Authorization: Bearer TOKEN\""));
  }

  private static Access needed(HttpRequest<?> request, Terms terms) {
    boolean dryRun =
        terms.query != null && terms.query.contains(Parameter.DRY_RUN) && Parameter.dryRun(request);
    return dryRun ? Access.READ : terms.access;
  }

  private static void checkAccess(HttpRequest<?> request, Terms terms, Caller caller) {
    if (!caller.access().includes(needed(request, terms))) {
      throw new ForbiddenException("this needs a read-write token");
    }
    if (caller.operator()) {
      return;
    }
    if (!terms.scoped) {
      throw new ForbiddenException("this needs an operator's token");
    }
    Stream.concat(
            RouteAttributes.getRouteMatch(request)
                .map(match -> match.getVariableValues().get(Parameter.NAMESPACE.key))
                .stream(),
            Stream.of(Parameter.NAMESPACE.in(request)).filter(each -> !each.isEmpty()))
        .forEach(each -> caller.require(Requests.namespace(each.toString())));
  }

  /**
   * With no token to lack, any page in the user's browser could call. The browser says whose page
   * it is, and the host gives away a foreign name that has been pointed at loopback.
   */
  private void checkOrigin(HttpRequest<?> request) {
    String host = request.getHeaders().get("Host");
    if (host != null && !LOOPBACK.matcher(host).matches()) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "without --tokens, the server answers only to localhost and loopback addresses");
    }
    String origin = request.getHeaders().get("Origin");
    String site = Objects.requireNonNullElse(request.getHeaders().get("Sec-Fetch-Site"), "none");
    boolean ownOrigin =
        origin == null
            || origin.equalsIgnoreCase((settings.tls() == null ? "http://" : "https://") + host);
    if (!ownOrigin || !(site.equals("none") || site.equals("same-origin"))) {
      throw new Refusal(HttpStatus.FORBIDDEN, "a page of another origin may not call this server");
    }
  }
}
