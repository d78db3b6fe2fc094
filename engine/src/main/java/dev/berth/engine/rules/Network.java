package dev.berth.engine.rules;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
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

  /** Fires the rules in a session of their own. Call it on a {@link RuleThread}. */
  void fire(
      String global,
      Object collector,
      List<? extends Collection<?>> facts,
      Consumer<String> beforeFiring) {
    try (Session session = new Session(global, collector, beforeFiring, matched -> {})) {
      facts.forEach(session::keep);
      session.fireOn(List.of());
    }
  }

  /** A working memory, for use on a {@link RuleThread}. */
  final class Session implements AutoCloseable {
    private final RuleThread thread = RuleThread.current();
    private final KieSession memory = base.newKieSession();
    private final AgendaFilter observer;
    private List<FactHandle> lastSlice = List.of();

    /** After each rule's name, {@code onMatch} gets a way to ask for the facts that it matched. */
    Session(
        String global,
        Object collector,
        Consumer<String> beforeFiring,
        Consumer<Supplier<List<Object>>> onMatch) {
      memory.setGlobal(global, collector);
      observer =
          match -> {
            String rule = match.getRule().getName();
            thread.firing(rule);
            beforeFiring.accept(rule);
            onMatch.accept(match::getObjects);
            return true;
          };
    }

    /** Adds facts that stay to the end. */
    void keep(Collection<?> facts) {
      facts.forEach(memory::insert);
    }

    /** Fires the rules with these facts in the place of the last call's. */
    void fireOn(List<?> slice) {
      thread.beginSlice();
      lastSlice.forEach(memory::delete);
      lastSlice = slice.stream().map(memory::insert).toList();
      memory.fireAllRules(observer);
    }

    @Override
    public void close() {
      memory.dispose();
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
