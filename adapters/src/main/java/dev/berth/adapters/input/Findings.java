package dev.berth.adapters.input;

import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Collects problems and warnings. Objects that earn the same warning share one line. */
final class Findings {
  private static final int MAX_PROBLEMS = 1000;
  private static final int MAX_WARNINGS = 200;
  private static final int MAX_NAMED = 10;

  private record Topic(String kind, String text) {}

  private final Set<Problem> problems = new LinkedHashSet<>();
  private final SortedSet<String> general = new TreeSet<>();
  private final SortedMap<Topic, SortedSet<String>> byTopic =
      new TreeMap<>(Comparator.comparing(Topic::kind).thenComparing(Topic::text));

  private int rejections;

  private boolean apart;

  /** For another thread. Too many problems stop the reading only in {@link #addAll}. */
  static Findings apart() {
    Findings findings = new Findings();
    findings.apart = true;
    return findings;
  }

  void addAll(Findings other) {
    general.addAll(other.general);
    other.byTopic.forEach(
        (topic, names) -> names.forEach(name -> warn(topic.kind(), name, topic.text())));
    other.problems.forEach(this::reject);
  }

  void reject(Problem problem) {
    if (apart) {
      if (problems.size() < MAX_PROBLEMS) {
        problems.add(problem);
      }
      return;
    }
    problems.add(problem);
    // A one-line file can repeat the very same problem without end.
    if (problems.size() == MAX_PROBLEMS || ++rejections == 10 * MAX_PROBLEMS) {
      problems.add(new Problem("", "", "", "stopped after too many problems"));
      throwIfRejected();
    }
  }

  void reject(KubeObject object, String field, String message) {
    reject(new Problem(object.file(), object.toString(), field, message));
  }

  void warn(String text) {
    general.add(text);
  }

  void warn(KubeObject object, String text) {
    warn(object.kind(), object.key().id().toString(), text);
  }

  /** Names the workload's manifest, and not its binding. */
  void warn(Workload workload, String text) {
    warn(workload.kind(), workload.namespace() + "/" + workload.name(), text);
  }

  void warn(String kind, String name, String text) {
    byTopic.computeIfAbsent(new Topic(kind, text), first -> new TreeSet<>()).add(name);
  }

  /** Files faults against an object. */
  Consumer<Fault> against(KubeObject object) {
    return fault -> {
      if (fault.fatal()) {
        reject(object, fault.field(), fault.message());
      } else {
        warn(object, fault.field() + " " + fault.message());
      }
    };
  }

  /** The object as a field whose faults come here. */
  Field read(KubeObject object) {
    return Field.root(object.tree(), against(object));
  }

  /** The same, for an object that only describes others: its faults must not stop them. */
  Field readLeniently(KubeObject object) {
    return Field.root(object.tree(), fault -> warn(object, fault.field() + " " + fault.message()));
  }

  void throwIfRejected() {
    if (!problems.isEmpty()) {
      Comparator<Problem> byFile =
          Comparator.comparing((Problem each) -> each.file().isEmpty())
              .thenComparing(Problem::file);
      throw new BadInputException(problems.stream().sorted(byFile).toList());
    }
  }

  List<String> warnings() {
    List<String> lines = new ArrayList<>(general);
    byTopic.forEach(
        (topic, names) -> lines.add(topic.kind() + " " + listed(names) + ": " + topic.text()));
    if (lines.size() <= MAX_WARNINGS) {
      return List.copyOf(lines);
    }
    String rest = "and " + (lines.size() - MAX_WARNINGS) + " more warnings";
    return Stream.concat(lines.stream().limit(MAX_WARNINGS), Stream.of(rest)).toList();
  }

  /** The first few names, and how many more there are. */
  static String listed(Collection<String> names) {
    String named = names.stream().limit(MAX_NAMED).collect(Collectors.joining(", "));
    return names.size() > MAX_NAMED
        ? named + " and " + (names.size() - MAX_NAMED) + " more"
        : named;
  }
}
