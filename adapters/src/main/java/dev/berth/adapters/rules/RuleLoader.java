package dev.berth.adapters.rules;

import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleSet;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Loads the built-in rules with the user's, through the cache of compiled rules. */
public final class RuleLoader {
  private RuleLoader() {}

  /**
   * Loads the rules and data under the folders, and switches on the named library files.
   *
   * @throws RuleException with every problem found in them
   */
  public static RuleBook load(List<Path> ruleDirs, List<String> library) {
    return load(ruleDirs, library, folder -> {});
  }

  /** The same, which also tells of each folder that has neither rules nor data. */
  public static RuleBook load(List<Path> ruleDirs, List<String> library, Consumer<Path> onEmpty) {
    Problems problems = new Problems();
    List<RuleFolder> folders = ruleDirs.stream().map(RuleFolder::list).toList();
    RuleSources sources = RuleSources.of(folders, problems);
    RuleSet files = sources.files().switchOn(library);
    problems.addAll(sources.tables().missingFor(files));
    Optional<RuleBook> book = problems.attempt(() -> RuleBook.compile(files, DiskCache.standard()));
    book.ifPresent(compiled -> problems.attempt(compiled::teams));
    problems.throwIfAny();
    folders.stream().filter(RuleFolder::addsNothing).map(RuleFolder::root).forEach(onEmpty);
    return book.orElseThrow();
  }
}
