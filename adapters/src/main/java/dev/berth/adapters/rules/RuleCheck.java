package dev.berth.adapters.rules;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleCache;
import dev.berth.engine.rules.RuleFile;
import dev.berth.engine.rules.RuleInfo;
import dev.berth.engine.rules.RuleProblem;
import dev.berth.engine.rules.RuleSet;
import dev.berth.engine.verdict.RuleMode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds what is wrong with some rules without planning anything. */
public final class RuleCheck {
  /** The counts are of what lies in the folders, and of the library policies asked for. */
  public record CheckResult(
      int files, int rules, List<RuleProblem> errors, List<RuleProblem> warnings) {}

  private RuleCheck() {}

  /**
   * Compiles the rules under the folders and reads their data and tests.
   *
   * @param fleet reads a fleet, with the given rules, to try them on; null for none
   * @throws RuleException if a folder cannot be listed, or the library has no such name
   */
  public static CheckResult run(
      List<Path> dirs,
      List<String> library,
      Map<String, RuleMode> modes,
      Instant now,
      @Nullable Function<RuleBook, Fleet> fleet) {
    Problems errors = new Problems();
    Problems warnings = new Problems();
    RuleSources sources = RuleSources.readToTry(dirs, errors);
    RuleSet inForce = sources.files().switchOn(library);

    RuleCache cache = DiskCache.standard();
    if (sources.own().isEmpty() && library.isEmpty() && errors.list().isEmpty()) {
      errors.add(dirs.get(0), 0, "has no rules: a rule file's name ends in .drl");
    }
    errors.addAll(sources.tables().missingFor(inForce));
    sources.tests().forEach(file -> TestCase.read(file, sources.tables(), now, errors));
    RuleSet everything = sources.withOwnLibrary(library);
    List<RuleInfo> rules =
        errors
            .attempt(() -> RuleBook.compile(everything, cache).withModes(modes).rules())
            .orElse(List.of());
    List<RuleInfo> checked =
        rules.stream().filter(rule -> sources.owns(rule) || !rule.builtIn()).toList();
    Set<RuleFile> files = new LinkedHashSet<>(sources.own());
    checked.forEach(rule -> files.add(rule.file()));
    if (errors.list().isEmpty()) {
      warnings.addAll(DataLint.unread(everything));
      files.stream()
          .flatMap(file -> RuleExpressions.in(file).stream())
          .forEach(rule -> warnings.addAll(RuleLint.check(rule, inForce.data())));
    }
    if (fleet != null && errors.list().isEmpty()) {
      errors
          .attempt(() -> RuleBook.compile(inForce, cache).withModesOfItsOwn(modes).at(now))
          .flatMap(book -> errors.attempt(() -> tryOn(fleet, book, sources)))
          .ifPresent(warnings::addAll);
    }
    return new CheckResult(files.size(), checked.size(), errors.list(), warnings.list());
  }

  private static List<RuleProblem> tryOn(
      Function<RuleBook, Fleet> reader, RuleBook book, RuleSources sources) {
    Set<String> fired = ConcurrentHashMap.newKeySet();
    RuleBook observed = book.observedBy(fired::add);
    Fleet fleet = reader.apply(observed);
    observed.evaluate(fleet);
    LabelLint lint = new LabelLint(fleet);
    Map<RuleFile, List<RuleExpressions>> byFile = new HashMap<>();
    List<RuleProblem> warnings = new ArrayList<>(DataLint.unmatched(book.files(), fleet));
    for (RuleInfo rule : book.rules()) {
      if (sources.owns(rule) || !rule.builtIn()) {
        Optional<RuleExpressions> written =
            byFile.computeIfAbsent(rule.file(), RuleExpressions::in).stream()
                .filter(each -> each.name().equals(rule.name()))
                .findFirst();
        // What follows the rule may be a function, which any rule may call.
        written.stream()
            .flatMap(each -> lint.check(each).stream())
            .filter(found -> found.line() <= rule.lastLine())
            .forEach(warnings::add);
        // A rule that asks the time may fire at another.
        if (!fired.contains(rule.name())
            && written.flatMap(each -> each.facts("Now").findAny()).isEmpty()) {
          warnings.add(rule.problem("never fires on this fleet"));
        }
      }
    }
    return warnings;
  }
}
