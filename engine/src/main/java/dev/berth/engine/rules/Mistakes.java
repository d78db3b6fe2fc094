package dev.berth.engine.rules;

import dev.berth.engine.rules.RuleParts.Kind;
import dev.berth.engine.rules.RuleParts.Part;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what is wrong with a part of a rule that does not compile, in its author's terms. */
final class Mistakes {
  /** The word, if any, is the one in the rule's text that is at fault. */
  record Mistake(String word, String message) {}

  private static final Pattern NOT_APPLICABLE =
      Pattern.compile(
          "The method (\\w+)\\(.*\\) in the type (\\w+) is not applicable for the arguments (\\(.*\\))");
  private static final Pattern WRONG_INDEX =
      Pattern.compile("IndexedBy.* for the arguments \\(Class<([\\w.]+)>");
  private static final List<Pattern> KEY_WORDS =
      Stream.of(
              "The method (\\w+)",
              "imported\\. (\\S+)",
              "([\\w$]+) cannot be resolved",
              "may not use .*\\((?:new |\\w+\\.)(\\w+)\\)",
              "(?:class|type|Type)\\W+(?:\\w+\\.)*([A-Z]\\w*)")
          .map(Pattern::compile)
          .toList();

  private final UnknownNames names;

  /** Takes the names of the functions and types that the rule's unit declares. */
  Mistakes(RuleParts rule, Set<String> declared) {
    this.names = new UnknownNames(rule, declared);
  }

  List<Mistake> in(Part part, List<String> errors) {
    String error = errors.get(0);
    if (error.startsWith(ForbiddenCalls.COMPLAINT)) {
      return errors.stream().map(each -> new Mistake(keyWord(each), each)).toList();
    }
    List<Mistake> unknown = names.in(part);
    return unknown.isEmpty() ? List.of(explain(part, error)) : unknown;
  }

  private static Mistake explain(Part part, String error) {
    String code = RuleText.code(part.text());
    Matcher index = WRONG_INDEX.matcher(error);
    if (index.find()) {
      String type = index.group(1);
      String example = type.equals("Strategy") ? ", such as Strategy.DYNAMIC" : "";
      return new Mistake("", "cannot use " + part.text() + ": compare it with a " + type + example);
    }
    if (error.contains("get(String) is undefined for the type Resources")) {
      return new Mistake("", "read a resource as a number with amount(\"cpu\"), not with [ ]");
    }
    if (error.contains("must be an array type but it resolved to Map")) {
      return new Mistake(
          "", "after then, read a label or annotation with .get(\"key\"), not with [ ]");
    }
    Matcher call = NOT_APPLICABLE.matcher(error);
    if (call.find()) {
      return new Mistake(
          call.group(1), wrongArguments(call.group(2), call.group(1), call.group(3)));
    }
    if (part.kind() == Kind.STATEMENT && error.contains("Parse error")) {
      boolean unended =
          !code.strip().matches("(?s).*[;}]")
              || Pattern.compile("\\)\\s*\\n\\s*(verdicts|needs)\\b").matcher(code).find();
      return new Mistake(
          "",
          unended
              ? "a ; is missing at the end of this statement"
              : "this statement is not valid Java; check its brackets, commas and quotes");
    }
    if (part.kind() != Kind.CONSTRAINT) {
      return new Mistake(keyWord(error), plain(error));
    }
    return code.matches("(?s).*[^=!<>:]=[^=].*")
        ? new Mistake("", "compare with ==, not =, in " + part.text())
        : new Mistake(keyWord(error), "cannot use " + part.text() + ": " + plain(error));
  }

  private static String wrongArguments(String typeName, String method, String given) {
    Optional<Class<?>> type = UnknownNames.typeNamed(typeName);
    String wanted =
        type.stream()
            .flatMap(known -> Vocabulary.members(known).stream())
            .filter(each -> each.getName().equals(method))
            .map(Mistakes::parameters)
            .collect(Collectors.joining(" or "));
    return method + (wanted.isEmpty() ? " does not take " : " takes " + wanted + ", not ") + given;
  }

  private static String parameters(Method method) {
    return Arrays.stream(method.getParameters())
        .filter(each -> !each.isVarArgs() || method.getParameterCount() == 1)
        .map(each -> each.getType().getSimpleName() + " " + each.getName())
        .collect(Collectors.joining(", ", "(", ")"));
  }

  /** The name that a compiler's error is about; empty if none can be told. */
  static String keyWord(String error) {
    return KEY_WORDS.stream()
        .map(each -> each.matcher(error))
        .filter(Matcher::find)
        .map(found -> found.group(1))
        .findFirst()
        .orElse("");
  }

  /** A compiler's error without the names of generated code. */
  static String plain(String error) {
    return error
        .strip()
        .lines()
        .findFirst()
        .orElse("this does not compile")
        .replaceAll(" for the type (Lambda|Rules)\\w+", "")
        .replaceAll("\\bLambda[A-Z]\\w+", "an expression")
        .replaceFirst("For input string: (.*)", "$1 is not a number")
        .replaceFirst(
            "Only a type can be imported\\. (\\S+) .*", "the import $1 cannot be resolved")
        .replaceAll(Pattern.quote(Unit.PACKAGE_PREFIX) + "\\w+\\.?", "")
        .replaceAll("\\b(dev\\.berth|java|org\\.drools)(\\.[a-z]+)*\\.(?=[A-Z])", "")
        .replaceAll("\\b(class|interface) (?=[A-Z])|\\b_this\\.", "")
        .replaceFirst(":\\s*$", "");
  }
}
