package dev.berth.engine.rules;

import dev.berth.engine.model.Topology;
import dev.berth.engine.needs.NeedsVerdicts;
import dev.berth.engine.rules.RuleShape.Trait;
import dev.berth.engine.verdict.RuleMode;
import dev.berth.engine.verdict.Verdicts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.drools.compiler.lang.descr.CompositePackageDescr;
import org.drools.drl.ast.descr.AttributeDescr;
import org.drools.drl.ast.descr.FunctionImportDescr;
import org.drools.drl.ast.descr.GlobalDescr;
import org.drools.drl.ast.descr.ImportDescr;
import org.drools.drl.ast.descr.PackageDescr;
import org.drools.drl.ast.descr.RuleDescr;
import org.drools.drl.parser.DrlParser;
import org.drools.drl.parser.DroolsParserException;
import org.drools.io.ByteArrayResource;
import org.kie.api.io.Resource;

/**
 * Parses a unit's files and supplies the header that they leave out. The header goes into the
 * syntax tree, not the text, so every line keeps its number.
 */
final class UnitParser {
  static final String VERDICTS = "verdicts";

  /** Not {@code needs}: as a global, that would hide the field of that name of a Workload. */
  static final String NEEDS = "berthNeeds";

  private static final Pattern TYPE_NAME = Pattern.compile("(?<![\\w$.])[A-Z]\\w*");
  private static final Pattern CONSTANT_OR_SECTION =
      Pattern.compile("(?<![\\w$.])(?:(CLUSTER|ZONE|REGION|PROVIDER)|when|then)\\b");

  /** Drools copies the name into Java comments and strings as it is. */
  private static final Pattern RULE_NAME = Pattern.compile("[^*\\\\\"\\p{Cntrl}]{1,200}");

  /** What Drools accepts in a file, and takes otherwise than its author means. */
  private record Pitfall(Pattern pattern, String complaint) {}

  /** Drools compares the two as text. */
  private static final Pitfall LABEL_AGAINST_NUMBER =
      new Pitfall(
          Pattern.compile(
              "\\b(labels|annotations)\\s*\\[[^\\]\\n]*]\\s*[<>]=?\\s*-?\\d|\\d\\s*[<>]=?\\s*[\\w$.]*\\b(labels|annotations)\\s*\\[[^\\]\\n]*](?!\\s*!?\\.)"),
          "a label or annotation is text, in which \"10\" comes before \"9\"; compare number(\"key\"), or write version(\"key\") < \"1.29\"");

  /** Drools finds the two never equal. */
  private static final Pitfall VERSION_AGAINST_TEXT =
      new Pitfall(
          Pattern.compile(
              "\\bversion\\s*\\([^()\\n]*\\)\\s*([=!]=|(not\\s+)?in\\s*\\()\\s*([\"']|[\\w$.]*\\b(labels|annotations|text)\\b)"),
          "a version never equals text; compare it with Version.of(\"1.29.3\"), or use >= and <");

  private static final List<String> CLOCK_ATTRIBUTES =
      List.of("timer", "duration", "date-effective", "date-expires", "calendars");

  /** The syntax tree of a whole unit, less the files that {@code problems} has errors for. */
  record Parsed(CompositePackageDescr tree, List<RuleShape> rules, List<RuleProblem> problems) {}

  private final Unit unit;
  private final Predicate<RuleDescr> editor;
  private final CompositePackageDescr tree;
  private final List<RuleShape> rules = new ArrayList<>();
  private final List<RuleProblem> problems = new ArrayList<>();

  private UnitParser(Unit unit, Predicate<RuleDescr> editor) {
    this.unit = unit;
    this.editor = editor;
    this.tree = new CompositePackageDescr(unit.javaPackage());
  }

  static Parsed parse(Unit unit) {
    return parse(unit, rule -> true);
  }

  /** The editor may change each rule, and says whether to keep it. */
  static Parsed parse(Unit unit, Predicate<RuleDescr> editor) {
    UnitParser parser = new UnitParser(unit, editor);
    Set<String> ownPackages = new HashSet<>();
    for (int file = 0; file < unit.files().size(); file++) {
      parser.add(file, ownPackages);
    }
    parser.addHeader(ownPackages);
    return new Parsed(parser.tree, parser.rules, parser.problems);
  }

  private void add(int position, Set<String> ownPackages) {
    RuleFile file = unit.files().get(position);
    Resource resource = new ByteArrayResource(new byte[0]).setSourcePath(file.name());
    DrlParser parser = new DrlParser();
    PackageDescr parsed;
    try {
      parsed = parser.parse(resource, withConstantsQualified(withPlainSpaces(file.text())) + "\n");
    } catch (DroolsParserException | StackOverflowError unreadable) {
      problems.add(file.problem(1, "", "this is not DRL that can be read"));
      return;
    }
    if (parsed == null) {
      problems.addAll(new SyntaxErrors(file).explain(parser.getErrors()));
      return;
    }
    String code = RuleText.code(file.text());
    for (Pitfall pitfall : List.of(LABEL_AGAINST_NUMBER, VERSION_AGAINST_TEXT)) {
      for (Matcher found = pitfall.pattern.matcher(code); found.find(); ) {
        problems.add(file.problem(RuleText.lineAt(code, found.start()), "", pitfall.complaint));
      }
    }
    ownPackages.add(parsed.getNamespace());
    parsed.setNamespace(unit.javaPackage());
    parsed.getFunctions().forEach(each -> each.setNamespace(unit.javaPackage()));
    parsed.getTypeDeclarations().forEach(each -> each.setNamespace(unit.javaPackage()));
    parsed.getEnumDeclarations().forEach(each -> each.setNamespace(unit.javaPackage()));
    for (GlobalDescr global : parsed.getGlobals()) {
      if (!List.of(VERDICTS, "needs").contains(global.getIdentifier())) {
        problems.add(
            file.problem(
                global.getLine(),
                "",
                "the only globals are verdicts and needs; keep other values in a .data.yaml file"));
      }
    }
    parsed.getGlobals().clear();
    parsed.getRules().removeIf(editor.negate());
    for (RuleDescr rule : parsed.getRules()) {
      rule.setNamespace(unit.javaPackage());
      parsed
          .getAttributes()
          .forEach(shared -> rule.getAttributes().putIfAbsent(shared.getName(), shared));
      add(rule, position);
    }
    parsed.getAttributes().clear();
    tree.addPackageDescr(resource, parsed);
  }

  /** A rule that was copied from a web page is indented with no-break spaces. */
  private static String withPlainSpaces(String text) {
    char[] plain = text.toCharArray();
    String code = RuleText.code(text);
    for (int at = code.indexOf('\u00a0'); at >= 0; at = code.indexOf('\u00a0', at + 1)) {
      plain[at] = ' ';
    }
    return new String(plain);
  }

  /** Drools sees a statically imported constant in a consequence, but not in a condition. */
  private static String withConstantsQualified(String text) {
    StringBuilder qualified = new StringBuilder();
    boolean inCondition = false;
    int copied = 0;
    for (Matcher word = CONSTANT_OR_SECTION.matcher(RuleText.code(text)); word.find(); ) {
      if (word.group(1) == null) {
        inCondition = word.group().equals("when");
      } else if (inCondition) {
        qualified.append(text, copied, word.start()).append("Topology.");
        copied = word.start();
      }
    }
    return qualified.append(text, copied, text.length()).toString();
  }

  private void add(RuleDescr rule, int position) {
    RuleFile file = unit.files().get(position);
    String name = rule.getName();
    int line = rule.getLine();
    RuleMode mode = RuleMode.ENFORCED;
    Duration halfLife = Duration.ZERO;
    try {
      mode = RuleModes.declared(rule);
      halfLife = TeamTable.declaredHalfLife(rule);
    } catch (IllegalArgumentException wrong) {
      problems.add(file.problem(line, name, String.valueOf(wrong.getMessage())));
    }
    Set<Trait> traits =
        RuleShape.traitsOf(rule, RuleText.code(file.text(), line, rule.getEndLine()));
    if (!rule.isQuery()) {
      rules.add(new RuleShape(name, position, line, rule.getEndLine(), traits, mode, halfLife));
      if (traits.contains(Trait.ON_TEMPLATES)) {
        rule.setConsequence(
            NeedsVerdicts.class.getName() + " needs = " + NEEDS + "; " + rule.getConsequence());
      }
    }
    if (rules.stream().filter(each -> each.name().equals(name)).count() > 1) {
      problems.add(file.problem(line, name, "there is already a rule of this name"));
    }
    if (!RULE_NAME.matcher(name).matches()) {
      problems.add(
          file.problem(
              line,
              "",
              "a rule's name has 1 to 200 characters, and no *, \\, \" or control character"));
    }
    for (String clock : CLOCK_ATTRIBUTES) {
      AttributeDescr attribute = rule.getAttributes().get(clock);
      if (attribute != null) {
        String message = "rules may not use the clock (" + clock + "); match the fact Now instead";
        problems.add(file.problem(Math.max(attribute.getLine(), line), name, message));
      }
    }
  }

  /** Imports only the names in use: Drools copies every import into each class that it writes. */
  private void addHeader(Set<String> ownPackages) {
    tree.getImports().removeIf(each -> isOwn(each.getTarget(), ownPackages));
    Set<String> taken = new HashSet<>();
    tree.getImports().forEach(each -> taken.add(each.getTarget().replaceFirst(".*\\.", "")));
    tree.getTypeDeclarations().forEach(each -> taken.add(each.getTypeName()));
    tree.getEnumDeclarations().forEach(each -> taken.add(each.getTypeName()));
    tree.getFunctions().forEach(each -> taken.add(each.getName()));
    String code =
        unit.files().stream()
            .map(file -> RuleText.code(withConstantsQualified(file.text())))
            .collect(Collectors.joining("\n"));
    for (String name : Vocabulary.STATIC_NAMES) {
      if (RuleText.hasWord(name, code) && taken.add(name)) {
        FunctionImportDescr member = new FunctionImportDescr();
        member.setTarget(Topology.class.getName() + "." + name);
        tree.addFunctionImport(member);
      }
    }
    for (Matcher name = TYPE_NAME.matcher(code); name.find(); ) {
      if (taken.add(name.group())) {
        Vocabulary.type(name.group())
            .ifPresent(type -> tree.addImport(new ImportDescr(type.getName())));
      }
    }
    tree.addGlobal(new GlobalDescr(VERDICTS, Verdicts.class.getName()));
    tree.addGlobal(new GlobalDescr(NEEDS, NeedsVerdicts.class.getName()));
  }

  /** Whether an import names what another of the unit's files declares, now in the same package. */
  private boolean isOwn(String target, Set<String> ownPackages) {
    int dot = Math.max(0, target.lastIndexOf('.'));
    String name = target.substring(dot + 1);
    return ownPackages.contains(target.substring(0, dot))
        && tree.getTypeDeclarations().stream()
            .anyMatch(each -> name.equals("*") || each.getTypeName().equals(name));
  }
}
