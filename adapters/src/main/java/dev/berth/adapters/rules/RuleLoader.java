package dev.berth.adapters.rules;

import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleSet;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Loads the built-in rules with the user's, through the cache of compiled rules. */
public final class RuleLoader {
  private RuleLoader() {}

  /**
   * Loads the rules and data under the folders, and switches on the named library files.
   *
   * @throws RuleException with every problem found in them
   */
  public static RuleBook load(List<Path> ruleDirs, List<String> library) {
    Problems problems = new Problems();
    RuleSources sources = RuleSources.read(ruleDirs, problems);
    RuleSet files = sources.files().switchOn(library);
    problems.addAll(sources.tables().missingFor(files));
    Optional<RuleBook> book = problems.attempt(() -> RuleBook.compile(files, DiskCache.standard()));
    book.ifPresent(compiled -> problems.attempt(compiled::teams));
    problems.throwIfAny();
    return book.orElseThrow();
  }

  /** Whether the folder has neither rules nor data, so that loading it changes nothing. */
  public static boolean addsNothing(Path ruleDir) {
    RuleFolder folder = RuleFolder.list(ruleDir);
    return folder.rules().isEmpty() && folder.library().isEmpty() && folder.data().isEmpty();
  }
}
