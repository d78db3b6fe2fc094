package dev.berth.adapters.rules;

import dev.berth.engine.rules.RuleFile;
import dev.berth.engine.rules.RuleInfo;
import dev.berth.engine.rules.RuleSet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What lies in the user's rule folders, on top of the built-in rules.
 *
 * @param files with the tables' data, and no library file switched on
 * @param own the user's rule files
 */
record RuleSources(RuleSet files, List<RuleFile> own, DataTables tables, List<Path> tests) {

  /** Reads for checking or testing, where the folder may itself be a library. */
  static RuleSources readToTry(List<Path> dirs, Problems problems) {
    return of(dirs.stream().map(RuleFolder::list).map(RuleFolder::offIfLibrary).toList(), problems);
  }

  static RuleSources of(List<RuleFolder> folders, Problems problems) {
    RuleSet files = builtIn();
    List<RuleFile> own = new ArrayList<>();
    for (RuleFolder folder : folders) {
      List<RuleFile> library = readAll(folder.library(), problems);
      List<RuleFile> rules = readAll(folder.rules(), problems);
      files = files.plusLibrary(library).plus(rules);
      own.addAll(library);
      own.addAll(rules);
    }
    DataTables tables = DataTables.read(all(folders, RuleFolder::data), problems);
    return new RuleSources(
        files.withData(tables.facts()), own, tables, all(folders, RuleFolder::tests));
  }

  /** Whether the rule stands in one of the user's files. */
  boolean owns(RuleInfo rule) {
    return own.contains(rule.file());
  }

  /** The files with those of the user's own library switched on as well. */
  RuleSet withOwnLibrary(List<String> library) {
    List<String> names = new ArrayList<>(library);
    files.libraryNames().stream()
        .filter(name -> own.stream().anyMatch(file -> file.name().equals(name + ".drl")))
        .filter(name -> files.files().stream().noneMatch(file -> file.name().equals(name + ".drl")))
        .forEach(names::add);
    return files.switchOn(names);
  }

  private static List<Path> all(List<RuleFolder> folders, Function<RuleFolder, List<Path>> kind) {
    Map<Path, Path> distinct = new LinkedHashMap<>();
    folders.forEach(
        folder ->
            kind.apply(folder)
                .forEach(file -> distinct.putIfAbsent(file.toAbsolutePath().normalize(), file)));
    return List.copyOf(distinct.values());
  }

  private static List<RuleFile> readAll(List<Path> paths, Problems problems) {
    List<RuleFile> files = new ArrayList<>();
    for (Path path : paths) {
      problems
          .attempt(() -> new RuleFile(path.toString(), RuleFolder.text(path)))
          .ifPresent(files::add);
    }
    return files;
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
