package dev.berth.api.http;

import dev.berth.adapters.report.Choices;
import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.Tokens.Access;
import dev.berth.api.ui.Dashboard;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;

/** The dashboard's files. They hold nothing of the fleet, so they need no token. */
@Controller
final class DashboardController {
  private final Settings settings;
  private final Dashboard dashboard;

  DashboardController(Settings settings) {
    this.settings = settings;
    dashboard = new Dashboard(settings.tokens().required());
  }

  @Api(value = "The dashboard.", access = Access.OPEN, media = MediaType.TEXT_HTML)
  @Get(value = "/", produces = MediaType.ALL)
  HttpResponse<byte[]> page(HttpRequest<?> request) {
    return answer(request, dashboard.page());
  }

  @Api(value = "A file of the dashboard.", access = Access.OPEN, media = MediaType.ALL)
  @Get(value = "/ui/{file}", produces = MediaType.ALL)
  HttpResponse<byte[]> file(HttpRequest<?> request, String file) {
    return answer(
        request, dashboard.file(file).orElseThrow(() -> Refusal.notFound("file " + file)));
  }

  @Api(value = "Says whether the caller may write.", access = Access.READ)
  @Get("/v1/access")
  JsonBytes<AccessDocument> access(HttpRequest<?> request) {
    Access granted = settings.tokens().of(request.getHeaders().get("Authorization"));
    return JsonBytes.of(
        new AccessDocument(granted.includes(Access.WRITE) ? "read-write" : "read-only"));
  }

  record AccessDocument(@Choices({"read-only", "read-write"}) String access) {}

  private static HttpResponse<byte[]> answer(HttpRequest<?> request, Dashboard.File file) {
    MutableHttpResponse<byte[]> response =
        file.tag().equals(request.getHeaders().get("If-None-Match"))
            ? HttpResponse.notModified()
            : HttpResponse.ok(file.content()).contentType(file.type());
    return response
        .header("ETag", file.tag())
        .header("Cache-Control", "no-cache")
        .header("Content-Security-Policy", Dashboard.SECURITY_POLICY)
        .header("Referrer-Policy", "no-referrer");
  }
}
