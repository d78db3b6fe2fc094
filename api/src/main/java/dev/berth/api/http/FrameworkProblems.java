package dev.berth.api.http;

import io.micronaut.http.HttpStatus;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.server.exceptions.response.ErrorContext;
import io.micronaut.http.server.exceptions.response.ErrorResponseProcessor;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Collectors;

/** The errors that Micronaut raises (404, 405, 413, 500) as problem documents. */
@Singleton
final class FrameworkProblems implements ErrorResponseProcessor<ProblemDocument> {
  @Override
  public MutableHttpResponse<ProblemDocument> processResponse(
      ErrorContext context, MutableHttpResponse<?> response) {
    String detail =
        response.getStatus() == HttpStatus.INTERNAL_SERVER_ERROR
            ? "A fault in Berth. The server's log has the cause."
            : context.getErrors().stream()
                .map(error -> error.getMessage())
                .collect(Collectors.joining("; "));
    return ProblemDocument.in(response, detail, List.of());
  }
}
