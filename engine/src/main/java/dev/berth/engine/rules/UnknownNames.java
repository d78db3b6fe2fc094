package dev.berth.engine.rules;

import dev.berth.engine.needs.NearMiss;
import dev.berth.engine.needs.NeedsVerdicts;
import dev.berth.engine.rules.Mistakes.Mistake;
import dev.berth.engine.rules.RuleParts.Kind;
import dev.berth.engine.rules.RuleParts.Part;
import dev.berth.engine.verdict.Verdicts;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Follows chains such as {@code $workload.needs.replicas} to the first name that does not exist.
 */
final class UnknownNames {
  private static final Pattern START = Pattern.compile("(?<![\\w$])[A-Za-z_$][\\w$]*");
  private static final Pattern NEXT = Pattern.compile("\\s*!?\\.\\s*([A-Za-z_]\\w*)");
  private static final Pattern BINDING = Pattern.compile("([\\w$]+)\\s*:");
  private static final Set<String> KEYWORDS =
      Set.of(
          "true",
          "false",
          "null",
          "in",
          "not",
          "contains",
          "excludes",
          "memberOf",
          "matches",
          "soundslike",
          "str",
          "startsWith",
          "endsWith",
          "length",
          "instanceof",
          "new",
          "int",
          "long",
          "double",
          "label",
          "and",
          "or");

  private final Map<String, String> matchTypes;
  private final Set<String> variables = new TreeSet<>();
  private final Set<String> declared;

  UnknownNames(RuleParts rule, Set<String> declared) {
    this.matchTypes = rule.variables();
    this.declared = declared;
    for (Part part : rule.parts()) {
      BINDING
          .matcher(RuleText.code(part.binds()))
          .results()
          .forEach(bound -> variables.add(bound.group(1)));
    }
  }

  static Optional<Class<?>> typeNamed(String name) {
    if (name.equals("Verdicts") || name.equals("String")) {
      return Optional.of(name.equals("String") ? String.class : Verdicts.class);
    }
    if (name.startsWith("Placement.") || name.startsWith("Quota.")) {
      return Vocabulary.type(name.replace('.', '$'));
    }
    return Vocabulary.type(name);
  }

  List<Mistake> in(Part part) {
    String code = RuleText.code(part.text());
    List<Mistake> mistakes = new ArrayList<>();
    for (Matcher start = START.matcher(code); start.find(); ) {
      String before = code.substring(0, start.start()).stripTrailing();
      if (!before.endsWith(".") && !before.endsWith("::") && !before.endsWith("#")) {
        follow(part, code, start.group(), start.end()).ifPresent(mistakes::add);
      }
    }
    return mistakes.stream().distinct().toList();
  }

  private Optional<Mistake> follow(Part part, String code, String first, int end) {
    if (matchTypes.containsKey(first) || first.equals("this")) {
      return typeNamed(matchTypes.getOrDefault(first, part.type()))
          .flatMap(type -> chain(type, part, code, end));
    }
    if (variables.contains(first)
        || declared.contains(first)
        || KEYWORDS.contains(first)
        || Vocabulary.STATIC_NAMES.contains(first)) {
      return Optional.empty();
    }
    if (first.startsWith("$")) {
      String others = variables.isEmpty() ? "" : "; the rule has " + String.join(", ", variables);
      return Optional.of(new Mistake(first, "no pattern names " + first + others));
    }
    if (Character.isUpperCase(first.charAt(0))) {
      return typeNamed(first).isPresent()
          ? chain(typeNamed(first).get(), part, code, end)
          : unknownType(first, part);
    }
    if (part.kind() != Kind.STATEMENT) {
      boolean qualifiedName =
          code.startsWith(".", end) && List.of("java", "dev", "org").contains(first);
      return qualifiedName
          ? Optional.empty()
          : typeNamed(part.type()).flatMap(type -> member(type, first, part, code, end));
    }
    if (first.equals(UnitParser.VERDICTS)
        || (first.equals("needs") && matchTypes.containsValue("Template"))) {
      return chain(first.equals("needs") ? NeedsVerdicts.class : Verdicts.class, part, code, end);
    }
    return NearMiss.nearest(first, List.of(UnitParser.VERDICTS))
        .or(() -> Optional.of("$" + first).filter(variables::contains))
        .map(meant -> "the name " + first + " is unknown; did you mean " + meant + "?")
        .map(message -> new Mistake(first, message));
  }

  private Optional<Mistake> unknownType(String name, Part part) {
    List<String> known =
        Stream.of(Vocabulary.COMMON, Vocabulary.STATIC_NAMES, declared)
            .<String>flatMap(Collection::stream)
            .toList();
    String hint = NearMiss.hint(name, known);
    if (part.kind() == Kind.PATTERN && !List.of("Object", "Number").contains(name)) {
      String facts =
          "; the facts are Workload, Cluster, Placement, ResourceType, Quota, Data and Template";
      return Optional.of(
          new Mistake(name, "there is no fact " + name + (hint.isEmpty() ? facts : hint)));
    }
    return hint.isEmpty()
        ? Optional.empty()
        : Optional.of(new Mistake(name, "there is no " + name + hint));
  }

  private Optional<Mistake> chain(Class<?> type, Part part, String code, int at) {
    Matcher next = NEXT.matcher(code).region(at, code.length());
    return next.lookingAt()
        ? member(type, next.group(1), part, code, next.end())
        : Optional.empty();
  }

  private Optional<Mistake> member(Class<?> type, String name, Part part, String code, int end) {
    boolean called = code.substring(end).stripLeading().startsWith("(");
    String capital = Character.toUpperCase(name.charAt(0)) + name.substring(1);
    Set<String> spellings =
        called || part.kind() == Kind.STATEMENT
            ? Set.of(name)
            : Set.of(name, "get" + capital, "is" + capital);
    Optional<Method> method =
        Arrays.stream(type.getMethods())
            .filter(each -> spellings.contains(each.getName()))
            .min(Comparator.comparing(Method::toString));
    if (method.isPresent()) {
      return !called && part.kind() == Kind.STATEMENT
          ? Optional.of(new Mistake(name, "after then, write " + name + "() with brackets"))
          : chain(
              method.get().getReturnType(), part, code, called ? afterBrackets(code, end) : end);
    }
    List<String> constants =
        Stream.concat(
                Arrays.stream(type.getFields()).map(Field::getName),
                Arrays.stream(type.getClasses()).map(Class::getSimpleName))
            .toList();
    if (constants.contains(name) || name.equals("class") || type == Object.class) {
      return Optional.empty();
    }
    if (Map.class.isAssignableFrom(type) && !called) {
      String form = part.kind() == Kind.STATEMENT ? ".get(\"%s\")" : "[\"%s\"]";
      return Optional.of(
          new Mistake(name, "read a label or annotation as " + form.formatted(name)));
    }
    List<String> known =
        Stream.concat(Vocabulary.members(type).stream().map(Method::getName), constants.stream())
            .distinct()
            .toList();
    String bare = name.matches("(get|is)[A-Z].*") ? name.replaceFirst("get|is", "") : name;
    String hint = NearMiss.hint(bare, known);
    String owner =
        type == Verdicts.class
            ? "there is no verdict "
            : type.getSimpleName() + " has no " + (called ? "method " : "field ");
    if (hint.isEmpty()
        && !called
        && code.substring(0, end - name.length()).matches("(?s).*[=!]=\\s*")) {
      hint = "; text needs quotes: \"" + name + "\"";
    }
    if (hint.isEmpty() && type.getName().startsWith("dev.berth")) {
      hint = "; there are " + String.join(", ", known);
    }
    return Optional.of(new Mistake(name, owner + name + hint));
  }

  private static int afterBrackets(String code, int from) {
    int depth = 0;
    for (int at = from; at < code.length(); at++) {
      depth += code.charAt(at) == '(' ? 1 : 0;
      if (code.charAt(at) == ')' && --depth == 0) {
        return at + 1;
      }
    }
    return code.length();
  }
}
