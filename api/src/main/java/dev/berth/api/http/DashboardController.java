package dev.berth.api.http;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.berth.adapters.report.Choices;
import dev.berth.adapters.report.OmitEmpty;
import dev.berth.api.service.Caller;
import dev.berth.api.service.Tokens.Access;
import dev.berth.api.ui.Dashboard;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.util.List;

/** The dashboard's files. They hold nothing of the fleet, so they need no token. */
@Controller
final class DashboardController {
  private final Dashboard dashboard;

  DashboardController(Settings settings) {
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

  @Api(
      value = "Says who the caller is, whether it may write, and where.",
      access = Access.READ,
      scoped = true)
  @Get("/v1/access")
  AccessDocument access(HttpRequest<?> request) {
    Caller caller = Requests.caller(request);
    return new AccessDocument(
        caller.access().includes(Access.WRITE) ? "read-write" : "read-only",
        caller.name(),
        caller.namespaces(),
        caller.teams());
  }

  record AccessDocument(
      @Choices({"read-only", "read-write"}) String access,
      @OmitEmpty String name,
      @JsonPropertyDescription("Those that the token is limited to; absent for an operator's.")
          @OmitEmpty
          List<String> namespaces,
      @OmitEmpty List<String> teams) {}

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
