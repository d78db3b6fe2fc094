package dev.berth.adapters.rules;

import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleFile;
import dev.berth.engine.rules.RuleSet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Loads the built-in rules with the user's, through the cache of compiled rules. */
public final class RuleLoader {
  private RuleLoader() {}

  /**
   * Loads the rules and data under the folders, and switches on the named library files.
   *
   * @throws RuleException with every problem found in them
   */
  public static RuleBook load(List<Path> ruleDirs, List<String> library) {
    return RuleBook.compile(read(ruleDirs).switchOn(library), DiskCache.standard());
  }

  /** The built-in files with those under the folders, and no library file switched on. */
  static RuleSet read(List<Path> ruleDirs) {
    RuleSet files = builtIn();
    for (Path dir : ruleDirs) {
      RuleFolder folder = RuleFolder.list(dir);
      files = files.plusLibrary(readAll(folder.library())).plus(readAll(folder.rules()));
    }
    return files;
  }

  private static List<RuleFile> readAll(List<Path> paths) {
    return paths.stream()
        .map(path -> new RuleFile(path.toString(), RuleFolder.text(path)))
        .toList();
  }

  /** In a checkout the files are read where they lie, so that an edit needs no build. */
  private static RuleSet builtIn() {
    String home = System.getProperty("berth.home", "");
    Path root = Path.of(home, "rules");
    if (home.isEmpty() || !Files.isDirectory(root)) {
      return RuleSet.packaged();
    }
    RuleFolder folder = RuleFolder.list(root);
    return RuleSet.shipped(
        Stream.concat(folder.rules().stream(), folder.library().stream())
            .map(
                path ->
                    new RuleFile(
                        "rules/" + root.relativize(path).toString().replace('\\', '/'),
                        RuleFolder.text(path)))
            .toList());
  }
}
