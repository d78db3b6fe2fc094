package dev.berth.adapters.input;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One thing wrong with the input. The object and the field are empty where there is none. */
public record Problem(String file, String object, String field, String message) {
  @Override
  public String toString() {
    String place =
        Stream.of(file, object, field)
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(", "));
    return place.isEmpty() ? message : place + ": " + message;
  }
}
