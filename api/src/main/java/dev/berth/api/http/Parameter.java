package dev.berth.api.http;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.report.Names;
import dev.berth.adapters.store.EndedJob;
import dev.berth.api.overview.WorkloadState;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.plan.Status;
import io.micronaut.http.HttpRequest;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The query parameters of all routes. */
enum Parameter {
  DRY_RUN("dryRun", "Decide, but store and reserve nothing.", "true", "false"),
  SOLVER(
      "solver",
      "A packaged solver. No request may name a file.",
      SolverChoice.NAMES.toArray(String[]::new)),
  OUTPUT("output", "A plan, or Karmada's bindings.", "json", "bindings"),
  KIND("kind", "Only this kind, as Kind or Kind.group."),
  NAMESPACE("namespace", "Only this namespace."),
  NAME("name", "Only what has this name."),
  TYPE(
      "type",
      "Only events of these types, with commas between them. A reset and heartbeats always come."),
  STATUS(
      "status",
      "Only bindings with this status.",
      Arrays.stream(Status.values()).map(Names::of).toArray(String[]::new)),
  SEARCH("search", "Only items that have each of these words in their names, in any case."),
  STATE(
      "state",
      "Only workloads in this state.",
      Arrays.stream(WorkloadState.values()).map(WorkloadState::word).toArray(String[]::new)),
  WORKLOAD_KIND("kind", "Only workloads of this kind, such as Deployment."),
  CLUSTER("cluster", "Only workloads that are placed on this cluster."),
  RULE("rule", "Only workloads that break this rule, or that it keeps waiting or holds."),
  CAUSE("cause", "Only workloads that wait for this cause."),
  POLICY(
      "policy", "Only workloads of this policy, as namespace/name, or name for a cluster policy."),
  TEAM("team", "Only this team's jobs."),
  OUTCOME(
      "outcome",
      "Only jobs that ended so.",
      Arrays.stream(EndedJob.JobOutcome.values())
          .map(EndedJob.JobOutcome::word)
          .toArray(String[]::new)),
  CALLER("caller", "Only what the caller of this name sent."),
  SINCE("since", "Only what happened from this time on, such as 2026-01-31T09:00:00Z."),
  WAIT("wait", "Answer as soon as it is placed, or else after so many seconds, from 1 to 120."),
  LIMIT("limit", "The most items on a page, from 1 to 5000. The default is 500."),
  CONTINUE("continue", "The field of this name from the page before."),
  WAVE("wave", "The wave, from 1. Without it, all that are left."),
  RESOURCE_VERSION("resourceVersion", "Refuse unless the object has this version.");

  private static final int DEFAULT_LIMIT = 500;
  private static final int HIGHEST_LIMIT = 5000;

  /** Well within the five minutes after which an idle connection is closed. */
  private static final int LONGEST_WAIT = 120;

  final String key;
  final String description;

  @SuppressWarnings("ImmutableEnumChecker")
  final List<String> choices;

  Parameter(String key, String description, String... choices) {
    this.key = key;
    this.description = description;
    this.choices = List.of(choices);
  }

  /** Its value; empty if it is not given. */
  String in(HttpRequest<?> request) {
    return Objects.requireNonNullElse(request.getParameters().get(key), "");
  }

  static boolean dryRun(HttpRequest<?> request) {
    return DRY_RUN.in(request).equals("true");
  }

  static OptionalInt wave(HttpRequest<?> request) {
    return WAVE.in(request).isEmpty()
        ? OptionalInt.empty()
        : OptionalInt.of(Integer.parseInt(WAVE.in(request)));
  }

  static @Nullable Instant since(HttpRequest<?> request) {
    try {
      return SINCE.in(request).isEmpty() ? null : Instant.parse(SINCE.in(request));
    } catch (DateTimeParseException malformed) {
      throw SINCE.refused("must be a time such as 2026-01-31T09:00:00Z");
    }
  }

  static int limit(HttpRequest<?> request) {
    return LIMIT.in(request).isEmpty() ? DEFAULT_LIMIT : Integer.parseInt(LIMIT.in(request));
  }

  BadInputException refused(String why) {
    return new BadInputException(new Problem("query", "", key, why));
  }

  /** Refuses unknown parameters too, since a misspelt dryRun would be a real run. */
  static void check(HttpRequest<?> request, List<Parameter> known) {
    List<Problem> problems =
        new TreeMap<>(request.getParameters().asMap())
            .entrySet().stream()
                .map(
                    given ->
                        new Problem(
                            "query",
                            "",
                            given.getKey(),
                            fault(given.getKey(), given.getValue(), known)))
                .filter(problem -> !problem.message().isEmpty())
                .toList();
    if (!problems.isEmpty()) {
      throw new BadInputException(problems);
    }
  }

  boolean numeric() {
    return this == LIMIT || this == WAVE || this == WAIT;
  }

  private static String fault(String name, List<String> values, List<Parameter> known) {
    List<String> keys = known.stream().map(each -> each.key).toList();
    if (!keys.contains(name)) {
      return "unknown parameter; this route takes "
          + (keys.isEmpty() ? "none" : String.join(", ", keys));
    }
    return known.get(keys.indexOf(name)).fault(values);
  }

  private String fault(List<String> values) {
    if (values.size() != 1) {
      return "give it once";
    }
    String value = values.get(0);
    int highest = this == WAIT ? LONGEST_WAIT : HIGHEST_LIMIT;
    if (numeric() && !(value.matches("[1-9]\\d{0,3}") && Integer.parseInt(value) <= highest)) {
      return "must be from 1 to " + highest;
    }
    return choices.isEmpty() || choices.contains(value)
        ? ""
        : "\"" + value + "\" is none of " + String.join(", ", choices);
  }
}
