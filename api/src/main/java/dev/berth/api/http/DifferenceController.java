package dev.berth.api.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.report.BindingName;
import dev.berth.adapters.report.ShareDocument;
import dev.berth.adapters.store.Difference;
import dev.berth.api.http.Pages.CountedPage;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import dev.berth.engine.plan.Status;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.util.Collection;
import java.util.List;

/** What a shadow has to report. */
@Controller("/v1")
record DifferenceController(Service service) {
  @Api(
      value = "In shadow mode, lists where Berth would differ from the scheduler in charge.",
      access = Access.READ,
      query = {Parameter.LIMIT, Parameter.CONTINUE})
  @Get("/differences")
  CountedPage<DifferenceDocument> list(HttpRequest<?> request) {
    Collection<Difference> all = service.store().differences().values();
    return new CountedPage<>(
        all.size(), Pages.byId(request, all.stream(), Difference::id, DifferenceDocument::of));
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
