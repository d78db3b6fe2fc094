package dev.berth.api.http;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.report.Text;
import dev.berth.engine.rules.RuleException;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Error;
import java.util.List;

/** Berth's own failures as problem documents. */
@Controller
final class FailureHandler {
  @Error(global = true)
  HttpResponse<ProblemDocument> badInput(BadInputException bad) {
    List<Problem> problems = bad.problems();
    return ProblemDocument.in(HttpResponse.badRequest(), Text.some(problems, 1), problems);
  }

  /** The rules are the server's, so one that fails is not the caller's fault. */
  @Error(global = true)
  HttpResponse<ProblemDocument> failedRule(RuleException failed) {
    return ProblemDocument.in(
        HttpResponse.status(HttpStatus.INTERNAL_SERVER_ERROR),
        String.valueOf(failed.getMessage()),
        List.of());
  }
}
