package dev.berth.engine.rules;

import dev.berth.engine.needs.NearMiss;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that make up a policy: the shipped ones, the user's, and the data beside them. */
public final class RuleSet {
  /** When a file's rules run. */
  enum Role {
    /** On every fleet. */
    CORE,
    /** On manifests. */
    WORKLOADS,
    /** As the user's own, once switched on. */
    LIBRARY,
    /** On fleets and on manifests. */
    USER;

    boolean builtIn() {
      return this == CORE || this == WORKLOADS;
    }
  }

  /** {@code replaced} are the files whose place it has taken, the earliest first. */
  private record Entry(Role role, RuleFile file, List<RuleFile> replaced) {
    Entry(Role role, RuleFile file) {
      this(role, file, List.of());
    }

    Entry replacedBy(Role newRole, RuleFile newFile) {
      return new Entry(
          newRole, newFile, Stream.concat(replaced.stream(), Stream.of(file)).toList());
    }

    Stream<RuleProblem> clashes() {
      return replaced.stream().flatMap(each -> clash(each).stream()).limit(1);
    }

    /**
     * Tells a file that was meant to replace another from one that only shares its name. An edited
     * copy keeps some rule's name, and a file that only switches off has no rules.
     */
    private Optional<RuleProblem> clash(RuleFile earlier) {
      Collection<String> added = RuleText.ruleNames(file.text()).values();
      Collection<String> lost = RuleText.ruleNames(earlier.text()).values();
      if (added.isEmpty() || lost.isEmpty() || !Collections.disjoint(added, lost)) {
        return Optional.empty();
      }
      String message =
          "has the name of %s and none of its rules, so it would switch off %s. Rename your file. To switch those off as well, leave an empty %s beside it"
              .formatted(earlier.path(), String.join(", ", lost), file.name());
      return Optional.of(file.problem(0, "", message));
    }
  }

  /** What one file can declare for another to use. */
  private static final Pattern SHARES =
      Pattern.compile("(?m)^\\s*(function|declare|query)\\b|\\bextends\\b");

  private final List<Entry> entries;
  private final Set<String> switchedOn;
  private final List<Data> data;

  private RuleSet(List<Entry> entries, Set<String> switchedOn, List<Data> data) {
    this.entries = List.copyOf(entries);
    this.switchedOn = switchedOn;
    this.data = List.copyOf(data);
  }

  /** The rules that are packaged with the engine. */
  public static RuleSet packaged() {
    return shipped(Packaged.rules());
  }

  /** Built-in rules from elsewhere, with paths such as {@code rules/core/taints.drl}. */
  public static RuleSet shipped(List<RuleFile> files) {
    List<Entry> entries = new ArrayList<>();
    for (RuleFile file : files) {
      Role role = Role.CORE;
      if (file.path().startsWith("rules/workloads/")) {
        role = Role.WORKLOADS;
      } else if (file.path().startsWith("rules/library/")) {
        role = Role.LIBRARY;
      }
      entries.add(new Entry(role, file));
    }
    entries.sort(Comparator.comparing(entry -> entry.file().path()));
    return new RuleSet(entries, Set.of(), List.of());
  }

  /** Adds the user's files. One that has the name of a shipped file takes its place. */
  public RuleSet plus(List<RuleFile> files) {
    return plus(files, Role.USER);
  }

  /** Adds files that stay off until {@link #switchOn} names them, or replaces shipped ones. */
  public RuleSet plusLibrary(List<RuleFile> files) {
    return plus(files, Role.LIBRARY);
  }

  private RuleSet plus(List<RuleFile> files, Role role) {
    List<Entry> merged = new ArrayList<>(entries);
    Set<String> on = new TreeSet<>(switchedOn);
    for (RuleFile file : files) {
      int replaced = replacedBy(file, merged);
      if (replaced < 0) {
        merged.add(new Entry(role, file));
        continue;
      }
      Entry earlier = merged.get(replaced);
      boolean adopted = earlier.role() == Role.LIBRARY && role == Role.USER;
      merged.set(replaced, earlier.replacedBy(adopted ? Role.USER : earlier.role(), file));
      if (adopted) {
        on.add(libraryName(file));
      }
    }
    return new RuleSet(merged, on, data);
  }

  /** Two of the user's files of one name both count, unless one is a copy of the other. */
  private static int replacedBy(RuleFile file, List<Entry> entries) {
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      if (entry.file().name().equals(file.name())
          && (entry.role() != Role.USER || entry.file().text().equals(file.text()))) {
        return i;
      }
    }
    return -1;
  }

  /** The user's files that would switch off built-in rules by having their file's name. */
  List<RuleProblem> clashes() {
    return entries.stream()
        .filter(entry -> entry.role().builtIn())
        .flatMap(Entry::clashes)
        .toList();
  }

  /**
   * Where the files in force read workloads' labels or annotations. What the shipped core rules
   * read is left out: those marks are optional, and a workload without them is judged safely.
   */
  List<MetadataRead> metadataReads() {
    List<MetadataRead> reads = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry.role() == Role.CORE && !entry.replaced().isEmpty()) {
        List<MetadataRead> shipped = MetadataRead.in(entry.replaced().get(0));
        MetadataRead.in(entry.file()).stream()
            .filter(read -> shipped.stream().noneMatch(read::sameEntry))
            .forEach(reads::add);
      } else if (entry.role() != Role.CORE && inForce(entry)) {
        reads.addAll(MetadataRead.in(entry.file()));
      }
    }
    return reads;
  }

  /** The names that {@link #switchOn} knows, in order. */
  public List<String> libraryNames() {
    Set<String> names = new TreeSet<>(switchedOn);
    entries.stream()
        .filter(entry -> entry.role() == Role.LIBRARY)
        .forEach(entry -> names.add(libraryName(entry.file())));
    return List.copyOf(names);
  }

  /**
   * Switches on library files by their names without {@code .drl}.
   *
   * @throws RuleException if the library has no such file, or an unrelated file has taken its place
   */
  public RuleSet switchOn(Collection<String> names) {
    List<String> known = libraryNames();
    List<RuleProblem> problems = new ArrayList<>();
    for (String name : names) {
      if (!known.contains(name)) {
        String message =
            "the library has no \"" + name + "\" (it has " + String.join(", ", known) + ")";
        problems.add(RuleProblem.general(message + NearMiss.hint(name, known)));
      }
    }
    entries.stream()
        .filter(entry -> entry.role() == Role.USER && names.contains(libraryName(entry.file())))
        .flatMap(Entry::clashes)
        .forEach(problems::add);
    RuleException.throwIfAny(problems);
    Set<String> on = new TreeSet<>(switchedOn);
    on.addAll(names);
    return new RuleSet(entries, on, data);
  }

  /** The same files with these data facts instead. */
  public RuleSet withData(List<Data> facts) {
    return new RuleSet(entries, switchedOn, facts);
  }

  public List<Data> data() {
    return data;
  }

  /** Whether no library policy and no file of the user's is in force. */
  public boolean onlyBuiltIn() {
    return switchedOn.isEmpty()
        && entries.stream().allMatch(each -> each.role() != Role.USER && each.replaced().isEmpty());
  }

  /** The files that are in force. */
  public List<RuleFile> files() {
    return entries.stream().filter(this::inForce).map(Entry::file).toList();
  }

  /** Names the files in force and the data, wherever they lie. */
  public String hash() {
    List<String> parts = new ArrayList<>();
    for (RuleFile file : files()) {
      parts.add(file.name());
      parts.add(file.text());
    }
    data.forEach(fact -> parts.add(fact.toString()));
    return Hashes.of(parts);
  }

  /**
   * The files in force in these roles, in the groups in which they compile. Each file is a group of
   * its own, so that an edit compiles little, unless files of its role share declarations.
   */
  List<Unit> units(Set<Role> roles) {
    List<Unit> units = new ArrayList<>();
    for (Role role : EnumSet.copyOf(roles)) {

      List<RuleFile> files =
          entries.stream()
              .filter(entry -> entry.role() == role && inForce(entry))
              .map(Entry::file)
              .toList();
      if (role != Role.LIBRARY
          && files.stream().anyMatch(file -> SHARES.matcher(RuleText.code(file.text())).find())) {
        units.add(Unit.of(files, role.builtIn()));
      } else {
        files.forEach(file -> units.add(Unit.of(List.of(file), role.builtIn())));
      }
    }
    return units;
  }

  private boolean inForce(Entry entry) {
    return entry.role() != Role.LIBRARY || switchedOn.contains(libraryName(entry.file()));
  }

  private static String libraryName(RuleFile file) {
    return file.name().replaceFirst("(?i)\\.drl$", "");
  }
}
