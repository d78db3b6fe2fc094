package dev.berth.api.http;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.loop.StoreException;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.store.ConflictException;
import dev.berth.adapters.store.KeyReusedException;
import dev.berth.api.service.BusyException;
import dev.berth.api.service.ForbiddenException;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rules.RuleException;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.server.exceptions.ExceptionHandler;
import io.micronaut.http.server.exceptions.response.ErrorContext;
import io.micronaut.http.server.exceptions.response.ErrorResponseProcessor;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Failures as problem documents. */
@Singleton
final class FailureHandler
    implements ExceptionHandler<RuntimeException, HttpResponse<?>>,
        ErrorResponseProcessor<ProblemDocument> {
  private static final Map<Class<?>, HttpStatus> STATUSES =
      Map.of(
          BadInputException.class, HttpStatus.BAD_REQUEST,
          BadOperationException.class, HttpStatus.BAD_REQUEST,
          ForbiddenException.class, HttpStatus.FORBIDDEN,
          ConflictException.class, HttpStatus.CONFLICT,
          KeyReusedException.class, HttpStatus.UNPROCESSABLE_ENTITY,
          BusyException.class, HttpStatus.TOO_MANY_REQUESTS,
          // The rules are the server's, so one that fails is not the caller's fault.
          RuleException.class, HttpStatus.INTERNAL_SERVER_ERROR,
          StoreException.class, HttpStatus.SERVICE_UNAVAILABLE);

  /** Any but Berth's own is thrown on, for Micronaut to log and to answer with a 500. */
  @Override
  public HttpResponse<?> handle(HttpRequest request, RuntimeException failure) {
    if (failure instanceof Refusal || STATUSES.containsKey(failure.getClass())) {
      return answer(failure);
    }
    throw failure;
  }

  /** For the errors that Micronaut raises: 404, 405, 413 and 500. */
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

  static MutableHttpResponse<ProblemDocument> answer(RuntimeException failure) {
    HttpStatus status =
        failure instanceof Refusal refusal
            ? refusal.status
            : STATUSES.getOrDefault(failure.getClass(), HttpStatus.INTERNAL_SERVER_ERROR);
    MutableHttpResponse<?> response = HttpResponse.status(status);
    if (status == HttpStatus.UNAUTHORIZED) {
      response.header("WWW-Authenticate", "Bearer");
    } else if (status == HttpStatus.REQUEST_TIMEOUT) {
      response.header("Connection", "close");
    } else if (status == HttpStatus.TOO_MANY_REQUESTS || status == HttpStatus.SERVICE_UNAVAILABLE) {
      response.header("Retry-After", "1");
    }
    return failure instanceof BadInputException bad
        ? ProblemDocument.in(response, Text.some(bad.problems(), 1), bad.problems())
        : ProblemDocument.in(response, String.valueOf(failure.getMessage()), List.of());
  }
}
