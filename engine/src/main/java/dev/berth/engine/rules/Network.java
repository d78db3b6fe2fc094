package dev.berth.engine.rules;

import java.lang.reflect.Field;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.drools.core.common.BetaConstraints;
import org.drools.core.reteoo.BetaNode;
import org.drools.core.reteoo.ExistsNode;
import org.drools.core.reteoo.FromNode;
import org.drools.core.reteoo.LeftTupleSource;
import org.drools.core.reteoo.NotNode;
import org.drools.core.reteoo.TerminalNode;
import org.drools.core.reteoo.TupleToObjectNode;
import org.drools.kiesession.rulebase.InternalKnowledgeBase;
import org.drools.model.Model;
import org.drools.model.impl.ModelImpl;
import org.drools.modelcompiler.KieBaseBuilder;
import org.jspecify.annotations.Nullable;
import org.kie.api.KieServices;
import org.kie.api.runtime.KieSession;
import org.kie.api.runtime.rule.AgendaFilter;
import org.kie.api.runtime.rule.FactHandle;

/** Some rules as a Drools network whose joins are counted. */
final class Network {
  private final InternalKnowledgeBase base;

  Network(List<Model> models, Set<String> rules, ClassLoader loader) {
    ModelImpl merged = new ModelImpl("berth");
    for (Model model : models) {
      model.getGlobals().forEach(merged::addGlobal);
      model.getTypeMetaDatas().forEach(merged::addTypeMetaData);
      model.getQueries().forEach(merged::addQuery);
      model.getRules().stream()
          .filter(rule -> rules.contains(rule.getName()))
          .forEach(merged::addRule);
    }
    base =
        KieBaseBuilder.createKieBaseFromModel(
            merged, KieServices.get().newKieBaseConfiguration(null, loader));
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (TerminalNode[] ends : new TreeMap<>(base.getReteooBuilder().getTerminalNodes()).values()) {
      for (TerminalNode end : ends) {
        countJoins(end.getLeftTupleSource(), end.getRule().getName(), seen);
      }
    }
  }

  /** Whether a pattern could match a fact of this type. */
  boolean matches(Class<?> type) {
    return base.getRete().getObjectTypeNodes().stream()
        .anyMatch(node -> node.getObjectType().isAssignableFrom(type));
  }

  /** Hears of each firing before it happens, with a way to ask for the facts that it matched. */
  interface Listener {
    void firing(String rule, Supplier<List<Object>> matched);
  }

  /**
   * Fires the rules in a session of their own, on each slice in the place of the one before. Call
   * it on a {@link RuleThread}.
   *
   * @param kept the facts that stay to the end
   */
  void fire(
      String global,
      Object collector,
      List<?> kept,
      List<? extends List<?>> slices,
      Listener listener) {
    RuleThread thread = RuleThread.current();
    AgendaFilter observer =
        match -> {
          String rule = match.getRule().getName();
          thread.firing(rule);
          listener.firing(rule, match::getObjects);
          return true;
        };
    try (KieSession memory = base.newKieSession()) {
      memory.setGlobal(global, collector);
      kept.forEach(memory::insert);
      List<FactHandle> last = List.of();
      for (List<?> slice : slices) {
        thread.beginSlice(!last.isEmpty());
        last.forEach(memory::delete);
        last = slice.stream().map(memory::insert).toList();
        memory.fireAllRules(observer);
      }
    }
  }

  private static void countJoins(@Nullable LeftTupleSource last, String rule, Set<Object> seen) {
    for (LeftTupleSource node = last;
        node != null && seen.add(node);
        node = node.getLeftTupleSource()) {
      if (node instanceof BetaNode join) {
        count(
            join,
            BetaNode.class,
            "constraints",
            rule,
            !(join instanceof NotNode || join instanceof ExistsNode));
        if (join.getRightInput().getParent() instanceof TupleToObjectNode subnetwork) {
          countJoins(subnetwork.getLeftTupleSource(), rule, seen);
        }
      } else if (node instanceof FromNode) {
        count(node, FromNode.class, "betaConstraints", rule, true);
      }
    }
  }

  /** Drools has no hook inside a join, so the node's own test is wrapped. */
  private static void count(
      Object node, Class<?> type, String name, String rule, boolean keepsMatches) {
    try {
      Field test = type.getDeclaredField(name);
      test.setAccessible(true);
      test.set(node, new CountedJoin<>((BetaConstraints<?>) test.get(node), rule, keepsMatches));
    } catch (ReflectiveOperationException changed) {
      throw new LinkageError("this Drools has no " + type.getSimpleName() + "." + name, changed);
    }
  }
}
