package dev.berth.api.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.berth.adapters.input.Problem;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.MutableHttpResponse;
import java.util.List;

/** An error as RFC 9457 has it, with each fault of the input in {@code problems}. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
record ProblemDocument(
    String type, String title, int status, String detail, List<Problem> problems) {

  /** Makes the document the body of a response that already has its status. */
  static MutableHttpResponse<ProblemDocument> in(
      MutableHttpResponse<?> response, String detail, List<Problem> problems) {
    HttpStatus status = response.getStatus();
    return response
        .contentType(MediaType.APPLICATION_JSON_PROBLEM_TYPE)
        .body(
            new ProblemDocument(
                "about:blank", status.getReason(), status.getCode(), detail, problems));
  }
}
