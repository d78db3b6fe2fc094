package dev.berth.engine.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads DRL as plain text, for the questions that need no parser. */
public final class RuleText {
  private static final Pattern DECLARATION =
      Pattern.compile("\\s*(rule|function|declare|query)\\s");

  private static final Pattern RULE =
      Pattern.compile("(?<![\\w$.])rule\\b\\s*(?:\"([^\"\\n]*)\"|'([^'\\n]*)'|(\\w+))");

  private RuleText() {}

  /** The name of each rule, by the offset at which the rule begins. */
  public static NavigableMap<Integer, String> ruleNames(String text) {
    NavigableMap<Integer, String> names = new TreeMap<>();
    for (Matcher head = RULE.matcher(code(text)); head.find(); ) {
      int group = head.start(1) >= 0 ? 1 : head.start(2) >= 0 ? 2 : 3;
      names.put(head.start(), text.substring(head.start(group), head.end(group)));
    }
    return names;
  }

  /** The text with its comments blanked. Every character keeps its place. */
  public static String withoutComments(String text) {
    return blank(text, false);
  }

  /** The text with its comments and the insides of its strings blanked. */
  public static String code(String text) {
    return blank(text, true);
  }

  /** The {@link #code} of the lines from {@code first} to {@code last}. */
  static String code(String text, int first, int last) {
    return code(text)
        .lines()
        .limit(last)
        .skip(Math.max(0, first - 1))
        .collect(Collectors.joining("\n"));
  }

  /** The line, from 1, of the character at the offset. */
  public static int lineAt(String text, int offset) {
    return 1 + (int) text.substring(0, offset).chars().filter(each -> each == '\n').count();
  }

  /** Matches the word, but not as a part of a longer name. */
  static Pattern word(String word) {
    return Pattern.compile("(?<![\\w$])" + Pattern.quote(word) + "(?![\\w$])");
  }

  static boolean hasWord(String word, String text) {
    return word(word).matcher(code(text)).find();
  }

  /** The first line from {@code first} to {@code last} whose code has the word, else 0. */
  static int lineOf(String word, String text, int first, int last) {
    Pattern whole = word(word);
    List<String> lines = code(text).lines().toList();
    for (int line = Math.max(1, first); line <= Math.min(last, lines.size()); line++) {
      if (whole.matcher(lines.get(line - 1)).find()) {
        return line;
      }
    }
    return 0;
  }

  /** The text with the rule around that line emptied, line for line; unchanged if there is none. */
  static String withoutRuleAt(int line, String text) {
    List<String> code = code(text).lines().toList();
    List<String> lines = new ArrayList<>(text.lines().toList());
    int first = Math.min(line, code.size()) - 1;
    while (first >= 0 && !DECLARATION.matcher(code.get(first)).lookingAt()) {
      first--;
    }
    if (first < 0
        || !code.get(first).strip().startsWith("rule")
        || code.get(line > code.size() ? first : line - 1).isBlank()) {
      return text;
    }
    int at = first;
    do {
      lines.set(at++, "");
    } while (at < code.size() && !DECLARATION.matcher(code.get(at)).lookingAt());
    return String.join("\n", lines);
  }

  private static String blank(String text, boolean stringsToo) {
    char[] kept = text.toCharArray();
    int at = 0;
    while (at < kept.length) {
      int end = at + 1;
      if (text.startsWith("//", at)) {
        end = after(text, "\n", at);
        erase(kept, at, end);
      } else if (text.startsWith("/*", at)) {
        end = after(text, "*/", at + 2);
        erase(kept, at, end);
      } else if (kept[at] == '"' || kept[at] == '\'') {
        while (end < kept.length && kept[end] != kept[at] && kept[end] != '\n') {
          end += kept[end] == '\\' ? 2 : 1;
        }
        if (stringsToo) {
          erase(kept, at + 1, Math.min(end, kept.length));
        }
        end++;
      }
      at = end;
    }
    return new String(kept);
  }

  private static int after(String text, String mark, int from) {
    int found = text.indexOf(mark, from);
    return found < 0 ? text.length() : found + mark.length();
  }

  private static void erase(char[] text, int from, int to) {
    for (int at = from; at < to; at++) {
      text[at] = text[at] == '\n' ? '\n' : ' ';
    }
  }
}
