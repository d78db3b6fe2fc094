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
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Error;
import java.util.List;

/** Berth's own failures as problem documents. */
@Controller
final class FailureHandler {
  @Error(global = true)
  HttpResponse<ProblemDocument> badInput(BadInputException bad) {
    return answer(bad);
  }

  @Error(global = true)
  HttpResponse<ProblemDocument> badOperation(BadOperationException bad) {
    return answer(bad);
  }

  @Error(global = true)
  HttpResponse<ProblemDocument> failedRule(RuleException failed) {
    return answer(failed);
  }

  @Error(global = true)
  HttpResponse<ProblemDocument> refused(Refusal refusal) {
    return answer(refusal);
  }

  @Error(global = true)
  HttpResponse<ProblemDocument> forbidden(ForbiddenException forbidden) {
    return answer(forbidden);
  }

  @Error(global = true)
  HttpResponse<ProblemDocument> reusedKey(KeyReusedException reused) {
    return answer(reused);
  }

  @Error(global = true)
  HttpResponse<ProblemDocument> conflict(ConflictException conflict) {
    return answer(conflict);
  }

  @Error(global = true)
  HttpResponse<ProblemDocument> busy(BusyException busy) {
    return answer(busy);
  }

  @Error(global = true)
  HttpResponse<ProblemDocument> failedStore(StoreException failed) {
    return answer(failed);
  }

  static MutableHttpResponse<ProblemDocument> answer(RuntimeException failure) {
    HttpStatus status = statusOf(failure);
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

  /** The rules are the server's, so one that fails is not the caller's fault. */
  private static HttpStatus statusOf(RuntimeException failure) {
    if (failure instanceof Refusal refusal) {
      return refusal.status;
    } else if (failure instanceof ForbiddenException) {
      return HttpStatus.FORBIDDEN;
    } else if (failure instanceof KeyReusedException) {
      return HttpStatus.UNPROCESSABLE_ENTITY;
    } else if (failure instanceof ConflictException) {
      return HttpStatus.CONFLICT;
    } else if (failure instanceof BusyException) {
      return HttpStatus.TOO_MANY_REQUESTS;
    } else if (failure instanceof StoreException) {
      return HttpStatus.SERVICE_UNAVAILABLE;
    } else if (failure instanceof BadInputException || failure instanceof BadOperationException) {
      return HttpStatus.BAD_REQUEST;
    }
    return HttpStatus.INTERNAL_SERVER_ERROR;
  }
}
