package dev.berth.engine.rules;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Template;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.drools.modelcompiler.constraints.ConstraintEvaluationException;
import org.kie.api.runtime.rule.ConsequenceException;

/** Reads what a rule threw. */
final class Failures {
  private static final Pattern NULL_VALUE =
      Pattern.compile("because the return value of \"[\\w.$]*?(\\w+\\.\\w+)\\(.*\" is null");

  private static final List<Class<?>> NAMED =
      List.of(Workload.class, Cluster.class, Template.class);

  private Failures() {}

  /** The rule that Drools names, where it names one. */
  static Optional<String> rule(Throwable failure, Collection<String> known) {
    if (failure instanceof ConsequenceException inConsequence) {
      return Optional.of(inConsequence.getRule().getName());
    }
    String message =
        failure instanceof ConstraintEvaluationException
            ? String.valueOf(failure.getMessage())
            : "";
    return known.stream().filter(name -> message.contains('"' + name + '"')).findFirst();
  }

  static String describe(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null && !(cause instanceof IllegalArgumentException)) {
      cause = cause.getCause();
    }
    String matched = "";
    if (failure instanceof ConsequenceException inConsequence && inConsequence.getMatch() != null) {
      matched =
          inConsequence.getMatch().getObjects().stream()
              .filter(fact -> NAMED.stream().anyMatch(type -> type.isInstance(fact)))
              .map(Object::toString)
              .sorted()
              .collect(Collectors.joining(" and "));
    }
    return "failed" + (matched.isEmpty() ? "" : " on " + matched) + ": " + inWords(cause);
  }

  private static String inWords(Throwable cause) {
    String message = Objects.requireNonNullElse(cause.getMessage(), "");
    if (cause instanceof OutOfMemoryError) {
      return "it ran out of memory";
    }
    if (cause instanceof StackOverflowError) {
      return "it calls itself without end";
    }
    if (cause instanceof NullPointerException
        && (message.isEmpty() || message.startsWith("Cannot "))) {
      Matcher source = NULL_VALUE.matcher(message);
      return (source.find() ? source.group(1) + " gave no value" : "a value is missing")
          + "; test a label or annotation with != null before using it";
    }
    if (cause.getClass() == IllegalArgumentException.class && !message.isEmpty()) {
      return message;
    }
    return cause.getClass().getSimpleName() + (message.isEmpty() ? "" : ": " + message);
  }
}
