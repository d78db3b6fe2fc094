package dev.berth.engine.rules;

import dev.berth.engine.model.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place where a rule file reads a workload's labels or annotations. It is found in the text, and
 * in doubt a read counts as a workload's.
 *
 * @param key empty where the rule computes it, or reads them all
 */
public record MetadataRead(String file, int line, boolean label, String key) {
  /** Groups: the accessor, and a key that is written out. */
  private static final Pattern READ =
      Pattern.compile(
          "(?<![\\w$])(labels|getLabels|labelOrUnset|withLabel|labelled|annotations|getAnnotations|listed"
              + "|hasProperty|(?:number|version)(?=\\s*\\(\\s*[\"$a-z]))\\b"
              + "(?:(?:\\(\\))?\\s*(?:\\[|\\(|\\.\\s*(?:get|getOrDefault|containsKey)\\s*\\()"
              + "\\s*[\"']([^\"'\\n]*)[\"']\\s*[\\]),])?");

  private static final Pattern RECEIVER = Pattern.compile("([\\w$]*)\\s*!?\\.\\s*$");
  private static final Pattern LAST_WORD = Pattern.compile("([\\w$]*)\\s*$");
  private static final Pattern WORKLOADS = Pattern.compile("\\b(Workloads?|Subject|Object)\\b");
  private static final List<String> OTHER_OWNERS =
      List.of("Cluster", "Clusters", "Data", "Node", "Template");
  private static final int LONGEST_NAME = 200;

  static List<MetadataRead> in(RuleFile file) {
    String code = RuleText.code(file.text());
    if (!WORKLOADS.matcher(code).find()) {
      return List.of();
    }
    List<MetadataRead> reads = new ArrayList<>();
    for (Matcher read = READ.matcher(code); read.find(); ) {
      if (!OTHER_OWNERS.contains(ownerAt(code, read.start()))) {
        // A property may be either, and is more often a label.
        reads.add(
            new MetadataRead(
                file.path(),
                RuleText.lineAt(code, read.start()),
                !read.group(1).matches(".*nnotations|listed"),
                read.start(2) < 0 ? "" : file.text().substring(read.start(2), read.end(2))));
      }
    }
    return reads;
  }

  /** The type of what the accessor at the offset is called on, as far as the text says. */
  private static String ownerAt(String code, int offset) {
    Matcher receiver = RECEIVER.matcher(code).region(Math.max(0, offset - LONGEST_NAME), offset);
    if (!receiver.find() || receiver.group(1).equals("this")) {
      return patternAround(code, offset);
    }
    String name = Pattern.quote(receiver.group(1));
    String declaration =
        "(?<![\\w$])%1$s\\s*:\\s*([A-Z]\\w*)\\s*\\(|\\b([A-Z]\\w*)\\s+%1$s\\s*[=:,)]";
    return Pattern.compile(declaration.formatted(name))
        .matcher(code)
        .region(0, offset)
        .results()
        .reduce((earlier, later) -> later)
        .map(MetadataRead::declaredType)
        .orElse(receiver.group(1));
  }

  private static String declaredType(MatchResult declaration) {
    return declaration.group(declaration.start(1) >= 0 ? 1 : 2);
  }

  private static String patternAround(String code, int offset) {
    int depth = 0;
    for (int at = offset - 1; at >= 0; at--) {
      if (code.charAt(at) == ')') {
        depth++;
      } else if (code.charAt(at) == '(' && depth > 0) {
        depth--;
      } else if (code.charAt(at) == '(') {
        Matcher word = LAST_WORD.matcher(code).region(Math.max(0, at - LONGEST_NAME), at);
        if (word.find() && word.group(1).matches("[A-Z]\\w*")) {
          return word.group(1);
        }
      }
    }
    return "";
  }

  boolean sameEntry(MetadataRead other) {
    return label == other.label && key.equals(other.key);
  }

  /** Whether the binding alone answers the read: it has the entry, or that is one of Karmada's. */
  public boolean answeredBy(Workload workload) {
    return key.contains("karmada.io/")
        || (label ? workload.labels() : workload.annotations()).containsKey(key);
  }

  @Override
  public String toString() {
    String kind = label ? "label" : "annotation";
    String what = key.isEmpty() ? "workloads' " + kind + "s" : "the " + kind + " " + key;
    return file + ":" + line + " reads " + what;
  }
}
