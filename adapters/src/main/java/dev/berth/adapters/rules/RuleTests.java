package dev.berth.adapters.rules;

import dev.berth.adapters.input.BadInputException;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleCache;
import dev.berth.engine.rules.RuleException;
import dev.berth.engine.rules.RuleInfo;
import dev.berth.engine.rules.RuleProblem;
import dev.berth.engine.rules.RuleSet;
import dev.berth.engine.verdict.RuleMode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Runs the YAML cases that lie beside some rules. */
public final class RuleTests {
  /** A case has passed if it has no failure lines. */
  public record CaseResult(Path file, int line, String name, List<String> failure, Duration took) {
    public boolean passed() {
      return failure.isEmpty();
    }
  }

  /**
   * The outcome of a run.
   *
   * @param errors what kept rules or cases from running
   * @param rules the rules that lie in the folders
   * @param unfired those of them that no case fired
   */
  public record TestRun(
      List<RuleProblem> errors, List<CaseResult> results, int rules, List<RuleInfo> unfired) {
    public int failed() {
      return (int) results.stream().filter(result -> !result.passed()).count();
    }

    public boolean passed() {
      return errors.isEmpty() && failed() == 0;
    }
  }

  private final RuleSources sources;
  private final List<String> library;
  private final Map<String, RuleMode> modes;
  private final RuleCache cache = DiskCache.standard();
  private final Map<List<String>, RuleBook> books = new HashMap<>();
  private final Set<String> fired = ConcurrentHashMap.newKeySet();

  RuleTests(RuleSources sources, List<String> library, Map<String, RuleMode> modes) {
    this.modes = modes;
    this.sources = sources;
    this.library = library;
  }

  /**
   * Runs every case under the folders, with the named library files on in all of them.
   *
   * @throws RuleException if a folder cannot be listed
   */
  public static TestRun run(List<Path> dirs, List<String> library) {
    return run(dirs, library, Map.of(), Instant.now());
  }

  /** The same, with rules in these modes, and at this time in the cases that set none. */
  public static TestRun run(
      List<Path> dirs, List<String> library, Map<String, RuleMode> modes, Instant now) {
    Problems problems = new Problems();
    RuleSources sources = RuleSources.readToTry(dirs, problems);
    RuleTests tests = new RuleTests(sources, library, modes);
    RuleSet everything = sources.withOwnLibrary(library);
    Optional<List<RuleInfo>> own =
        problems.attempt(
            () ->
                RuleBook.compile(everything, tests.cache).withModes(modes).rules().stream()
                    .filter(sources::owns)
                    .toList());
    boolean sound = problems.list().isEmpty();
    List<TestCase> cases = tests.cases(now, problems);
    if (sources.tests().isEmpty()) {
      problems.add(dirs.get(0), 0, "has no tests: a test file's name ends in .test.yaml");
    }
    if (!sound || own.isEmpty()) {
      return new TestRun(problems.list(), List.of(), 0, List.of());
    }
    List<CaseResult> results = cases.stream().map(tests::run).toList();
    if (!problems.list().isEmpty()) {
      // With cases left out, which rules fired says nothing.
      return new TestRun(problems.list(), results, 0, List.of());
    }
    List<RuleInfo> unfired =
        own.get().stream().filter(rule -> !tests.fired.contains(rule.name())).toList();
    if (!results.isEmpty() && !unfired.isEmpty() && unfired.equals(own.get())) {
      problems.add(
          dirs.get(0), 0, "no case fires any of its rules, so the cases prove nothing about them");
    }
    return new TestRun(problems.list(), results, own.get().size(), unfired);
  }

  /** Differs after any rule, data or test file under the folders is saved, added or removed. */
  public static String stamp(List<Path> dirs) {
    try {
      return dirs.stream()
          .flatMap(dir -> RuleFolder.list(dir).files().stream())
          .map(file -> file + " " + file.toFile().lastModified() + " " + checksum(file))
          .collect(Collectors.joining("\n"));
    } catch (RuleException unlisted) {
      return String.valueOf(unlisted.getMessage());
    }
  }

  /** A copy or an image build can keep a file's size and time. */
  private static String checksum(Path file) {
    try (CheckedInputStream in = new CheckedInputStream(Files.newInputStream(file), new CRC32C())) {
      return in.transferTo(OutputStream.nullOutputStream()) + " " + in.getChecksum().getValue();
    } catch (IOException unreadable) {
      return "unreadable";
    }
  }

  List<TestCase> cases(Instant now, Problems problems) {
    return sources.tests().stream()
        .flatMap(file -> TestCase.read(file, sources.tables(), now, problems).stream())
        .toList();
  }

  /** The rules and data that a case runs with. */
  RuleBook bookFor(TestCase test) {
    RuleSet files = sources.files().switchOn(library).switchOn(test.library());
    RuleException.throwIfAny(test.tables().missingFor(files));
    return books
        .computeIfAbsent(
            test.library(), first -> RuleBook.compile(files, cache).withModesOfItsOwn(modes))
        .withData(test.tables().facts())
        .at(test.now());
  }

  private CaseResult run(TestCase test) {
    long started = System.nanoTime();
    List<String> failure;
    try {
      failure = test.check().failures(bookFor(test).observedBy(fired::add));
    } catch (RuleException | BadInputException broken) {
      failure = String.valueOf(broken.getMessage()).lines().toList();
    }
    return new CaseResult(
        test.file(),
        test.line(),
        test.name(),
        failure,
        Duration.ofNanos(System.nanoTime() - started));
  }
}
