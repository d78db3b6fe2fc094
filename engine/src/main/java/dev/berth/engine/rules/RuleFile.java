package dev.berth.engine.rules;

/**
 * The text of a DRL file, without a byte order mark and with Unix line ends.
 *
 * @param path how messages name the file
 */
public record RuleFile(String path, String text) {
  public RuleFile {
    text =
        (text.startsWith("\uFEFF") ? text.substring(1) : text)
            .replace("\r\n", "\n")
            .replace('\r', '\n');
  }

  /** The last part of the path, by which a file replaces a built-in one. */
  public String name() {
    return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  }

  /** A problem in this file. */
  public RuleProblem problem(int line, String rule, String message) {
    return new RuleProblem(path, line, rule, message);
  }
}
