package dev.berth.api.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.adapters.report.Names;
import dev.berth.adapters.report.ShareDocument;
import dev.berth.adapters.store.Difference;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import dev.berth.engine.model.WorkloadId;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;

/** What a shadow has to report. */
@Controller("/v1")
final class DifferenceController {
  private final Service service;

  DifferenceController(Service service) {
    this.service = service;
  }

  @Api(
      value = "In shadow mode, lists where Berth would differ from the scheduler in charge.",
      access = Access.READ,
      query = {Parameter.LIMIT, Parameter.CONTINUE},
      answer = "DifferencePage")
  @Get("/differences")
  HttpResponse<byte[]> list(HttpRequest<?> request) {
    List<String> after = Pages.after(request, 2);
    NavigableMap<WorkloadId, Difference> all = service.store().differences();
    NavigableMap<WorkloadId, Difference> rest =
        after.isEmpty() ? all : all.tailMap(new WorkloadId(after.get(0), after.get(1)), false);
    return Pages.of(
        request,
        rest.values().stream(),
        each -> List.of(each.id().namespace(), each.id().name()),
        DifferenceController::write,
        out -> out.writeNumberField("total", all.size()));
  }

  private static void write(Difference difference, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeStringField("kind", difference.id().bindingKind());
    out.writeStringField("namespace", difference.id().namespace());
    out.writeStringField("name", difference.id().name());
    out.writeObjectField("actual", ShareDocument.of(difference.actual()));
    out.writeObjectField("berth", ShareDocument.of(difference.berth()));
    out.writeStringField("status", Names.of(difference.status()));
    out.writeStringField("reason", difference.reason());
    out.writeEndObject();
  }
}
