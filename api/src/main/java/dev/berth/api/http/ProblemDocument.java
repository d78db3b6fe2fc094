package dev.berth.api.http;

import static dev.berth.adapters.report.ListViews.mapped;

import dev.berth.adapters.input.Problem;
import dev.berth.adapters.report.OmitEmpty;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.MutableHttpResponse;
import java.util.List;
import java.util.function.UnaryOperator;

/** An error as RFC 9457 has it, with each fault of the input in {@code problems}. */
record ProblemDocument(
    String type,
    String title,
    int status,
    @OmitEmpty String detail,
    @OmitEmpty List<InputFault> problems) {
  record InputFault(
      @OmitEmpty String file, @OmitEmpty String object, @OmitEmpty String field, String message) {}

  ProblemDocument reworded(UnaryOperator<String> words) {
    return new ProblemDocument(
        type,
        title,
        status,
        words.apply(detail),
        mapped(
            problems,
            each ->
                new InputFault(
                    each.file, words.apply(each.object), each.field, words.apply(each.message))));
  }

  /** Makes the document the body of a response that already has its status. */
  static MutableHttpResponse<ProblemDocument> in(
      MutableHttpResponse<?> response, String detail, List<Problem> problems) {
    HttpStatus status = response.getStatus();
    return response
        .contentType(MediaType.APPLICATION_JSON_PROBLEM_TYPE)
        .body(
            new ProblemDocument(
                "about:blank",
                status.getReason(),
                status.getCode(),
                detail,
                mapped(
                    problems,
                    each ->
                        new InputFault(each.file(), each.object(), each.field(), each.message()))));
  }
}
