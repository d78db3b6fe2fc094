package dev.berth.api.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.report.BindingName;
import dev.berth.adapters.report.ShareDocument;
import dev.berth.adapters.store.Difference;
import dev.berth.api.http.Pages.CountedPage;
import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Status;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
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
      query = {Parameter.LIMIT, Parameter.CONTINUE})
  @Get("/differences")
  JsonBytes<CountedPage<DifferenceDocument>> list(HttpRequest<?> request) {
    List<String> after = Pages.after(request, 2);
    NavigableMap<WorkloadId, Difference> all = service.store().differences();
    NavigableMap<WorkloadId, Difference> rest =
        after.isEmpty() ? all : all.tailMap(new WorkloadId(after.get(0), after.get(1)), false);
    return JsonBytes.of(
        new CountedPage<>(
            all.size(),
            Pages.of(
                request,
                rest.values().stream(),
                each -> List.of(each.id().namespace(), each.id().name()),
                DifferenceDocument::of)));
  }

  record DifferenceDocument(
      @JsonUnwrapped BindingName binding,
      List<ShareDocument> actual,
      List<ShareDocument> berth,
      Status status,
      String reason) {
    static DifferenceDocument of(Difference each) {
      return new DifferenceDocument(
          BindingName.of(each.id()),
          ShareDocument.of(each.actual()),
          ShareDocument.of(each.berth()),
          each.status(),
          each.reason());
    }
  }
}
