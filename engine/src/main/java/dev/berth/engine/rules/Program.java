package dev.berth.engine.rules;

import dev.berth.engine.rules.RuleShape.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.drools.model.Model;
import org.jspecify.annotations.Nullable;

/** Compiled units, loaded together. */
final class Program {
  private final Map<String, RuleInfo> rules = new LinkedHashMap<>();
  private final List<RuleShape> shapes = new ArrayList<>();
  private final List<String> modelNames = new ArrayList<>();
  private final Classes classes = new Classes();
  private final Map<Set<String>, Network> networks = new HashMap<>();
  private @Nullable List<Model> models;

  private static final class Classes extends ClassLoader {
    private final Map<String, byte[]> code = new HashMap<>();

    Classes() {
      super(Program.class.getClassLoader());
    }

    /** Asking the parent first would search the whole class path for each generated class. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      byte[] own = code.get(name);
      if (own == null) {
        return super.loadClass(name, resolve);
      }
      synchronized (getClassLoadingLock(name)) {
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, own, 0, own.length);
      }
    }
  }

  private Program() {}

  /**
   * Compiles what the cache lacks. Throws a {@link RuleException} with the problems of all units.
   */
  static Program of(List<Unit> units, RuleCache cache) {
    Program program = new Program();
    List<RuleProblem> problems = new ArrayList<>();
    for (Unit unit : units) {
      try {
        Compiled compiled = cache.get(unit.key()).flatMap(Compiled::fromBytes).orElse(null);
        if (compiled == null) {
          compiled = UnitCompiler.compile(unit);
          cache.put(unit.key(), compiled.toBytes());
        }
        program.add(unit, compiled, problems);
      } catch (RuleException faulty) {
        problems.addAll(faulty.problems());
      }
    }
    RuleException.throwIfAny(problems);
    return program;
  }

  private void add(Unit unit, Compiled compiled, List<RuleProblem> problems) {
    modelNames.addAll(compiled.models());
    classes.code.putAll(compiled.classes());
    for (RuleShape shape : compiled.rules()) {
      RuleInfo rule =
          new RuleInfo(
              shape.name(),
              unit.files().get(shape.file()),
              shape.line(),
              shape.lastLine(),
              unit.builtIn(),
              shape.is(Trait.ON_TEMPLATES));
      RuleInfo earlier = rules.putIfAbsent(rule.name(), rule);
      if (earlier != null) {
        String cure =
            earlier.builtIn() && !rule.builtIn()
                ? "; rename it, or call this file " + earlier.file().name() + " to replace that one"
                : "";
        String place = earlier.file().path() + ":" + earlier.line();
        problems.add(rule.problem("there is already a rule of this name at " + place + cure));
      }
      shapes.add(shape);
    }
  }

  Map<String, RuleInfo> rules() {
    return rules;
  }

  RuleInfo rule(String name) {
    return Objects.requireNonNull(rules.get(name));
  }

  /** Those of the chosen rules, in file order. */
  List<String> names(Predicate<RuleShape> chosen) {
    return shapes.stream().filter(chosen).map(RuleShape::name).toList();
  }

  List<RuleShape> shapes() {
    return shapes;
  }

  /** A network of the chosen rules; nothing if there are none. */
  synchronized Optional<Network> network(Predicate<RuleShape> chosen) {
    Set<String> names = Set.copyOf(names(chosen));
    if (names.isEmpty()) {
      return Optional.empty();
    }
    if (models == null) {
      models = modelNames.stream().map(this::instantiate).toList();
    }
    List<Model> loaded = models;
    try {
      return Optional.of(
          networks.computeIfAbsent(names, first -> new Network(loaded, names, classes)));
    } catch (RuntimeException refused) {
      throw new RuleException(blame(loaded, names, refused));
    }
  }

  /** Drools accepts a few things when it compiles that it cannot run. */
  private RuleProblem blame(List<Model> loaded, Set<String> names, RuntimeException refused) {
    for (RuleInfo rule : rules.values()) {
      try {
        if (names.contains(rule.name())) {
          new Network(loaded, Set.of(rule.name()), classes);
        }
      } catch (RuntimeException alone) {
        return rule.problem("Drools cannot run it: " + alone.getMessage());
      }
    }
    throw refused;
  }

  private Model instantiate(String name) {
    try {
      return classes.loadClass(name).asSubclass(Model.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException | ExceptionInInitializerError failed) {
      throw new RuleException(
          RuleProblem.general("the rules cannot be loaded: " + Failures.describe(failed)));
    }
  }

  /** Runs work that fires these rules, and throws a {@link RuleException} if one of them fails. */
  void run(Limits limits, Runnable work) {
    Set<String> changers = Set.copyOf(names(rule -> rule.is(Trait.CHANGES_FACTS)));
    RuleThread thread = new RuleThread(work, limits.matches(), changers);
    Watchdog.supervise(thread, limits);
    RuleThread.Runaway runaway = thread.runaway();
    Throwable failure = thread.failure();
    if (runaway != null) {
      throw failed(runaway.rule(), runaway.complaint());
    }
    if (failure != null) {
      RuleException failed =
          failed(
              Failures.rule(failure, rules.keySet()).orElse(thread.rule()),
              Failures.describe(failure));
      failed.initCause(failure);
      throw failed;
    }
  }

  private RuleException failed(String name, String complaint) {
    RuleInfo rule = rules.get(name);
    return new RuleException(
        rule == null ? new RuleProblem("", 0, name, complaint) : rule.problem(complaint));
  }
}
