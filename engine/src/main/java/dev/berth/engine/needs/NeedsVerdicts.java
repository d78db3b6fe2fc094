package dev.berth.engine.needs;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.LabelSelector;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.ResourceType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The global {@code needs} of a rule file: what each template runs, and what follows it. Where one
 * of the user's rules says what a template runs, the built-in rules' word on that is dropped.
 */
public final class NeedsVerdicts {
  private record Said(String rule, boolean builtIn, Needs needs, boolean nothing) {}

  private final Map<Template, List<Said>> said = new HashMap<>();
  private final Map<Template, Set<Dependency>> dependencies = new HashMap<>();
  private final Map<Template, Boolean> idleByUser = new HashMap<>();
  private final Map<Template, List<Field>> unread = new HashMap<>();
  private final Set<Template> embedding = new HashSet<>();
  private final Set<Template> openEnded = new HashSet<>();
  private String rule = "";
  private boolean builtIn;

  /** Names the rule that the next verdicts come from. */
  public void firing(String rule, boolean builtIn) {
    this.rule = rule;
    this.builtIn = builtIn;
  }

  /** The template runs this many alike replicas, which a policy may divide among clusters. */
  public void replicas(Template template, int replicas, Pod pod) {
    Requirements each = pod.requirements();
    say(template, new Needs(replicas, each.equals(Requirements.NONE) ? null : each, List.of()));
  }

  /** The template has this component. Each of its clusters runs all of its components. */
  public void component(Template template, String name, int replicas, Pod pod) {
    say(template, new Needs(0, null, List.of(new Component(name, replicas, pod.requirements()))));
  }

  /** The template runs nothing beyond the replicas or components that a rule gives it. */
  public void nothing(Template template) {
    said.computeIfAbsent(template, first -> new ArrayList<>(1))
        .add(new Said(rule, builtIn, Needs.NOTHING, true));
  }

  /** The template is suspended. Its replicas request nothing, and its components have no pods. */
  public void idle(Template template) {
    idleByUser.merge(template, !builtIn, Boolean::logicalOr);
  }

  /** Part of what the template runs is behind this field, where the rule cannot read it. */
  public void unread(Template template, Field field) {
    unread.computeIfAbsent(template, first -> new ArrayList<>(1)).add(field);
  }

  /** If no rule says what the template runs, it counts with the pod specs that it holds. */
  public void otherwiseEmbeddedPods(Template template) {
    embedding.add(template);
  }

  public boolean countsEmbeddedPods(Template template) {
    return embedding.contains(template);
  }

  /** Whether a binding that states its needs knows better than the rules. */
  public boolean yieldsToBinding(Template template) {
    return !taught(template)
        && (unread.containsKey(template)
            || said.getOrDefault(template, List.of()).stream().allMatch(Said::nothing));
  }

  /** Whether one of the user's rules said what it runs. */
  public boolean taught(Template template) {
    return said.getOrDefault(template, List.of()).stream().anyMatch(each -> !each.builtIn());
  }

  /** The ConfigMaps and Secrets in a container's environment follow the template. */
  public void dependsOnContainer(Template template, Field container) {
    new PodReferences(each -> dependsOn(template, each)).container(container);
  }

  /** The named ServiceAccount follows the template, unless it is the default one. */
  public void dependsOnAccount(Template template, Field name) {
    new PodReferences(each -> dependsOn(template, each)).account(name);
  }

  /**
   * The named object follows the template under {@code propagateDeps}. An empty name is ignored.
   */
  public void dependsOn(Template template, String apiVersion, String kind, String name) {
    dependencies.computeIfAbsent(template, first -> new LinkedHashSet<>());
    if (!name.isEmpty()) {
      dependsOn(
          template, new Dependency(new ResourceType(apiVersion, kind), name, LabelSelector.ANY));
    }
  }

  /** One of a pod's {@link Pod#references} follows the template. */
  public void dependsOn(Template template, Dependency dependency) {
    dependencies.computeIfAbsent(template, first -> new LinkedHashSet<>()).add(dependency);
  }

  /** Everything that a pod spec names follows the template. */
  public void dependsOnReferences(Template template, Field podSpec) {
    dependencies
        .computeIfAbsent(template, first -> new LinkedHashSet<>())
        .addAll(Pod.references(podSpec));
  }

  /** Whether any rule said what it runs. */
  public boolean knows(Template template) {
    return said.containsKey(template);
  }

  /** What an export says follows the template still does, beside what the rules name. */
  public void mayDependOnMore(Template template) {
    openEnded.add(template);
  }

  /** Whether the rules said all that follows it, even if that is nothing. */
  public boolean knowsDependencies(Template template) {
    return dependencies.containsKey(template)
        && (!openEnded.contains(template) || taught(template));
  }

  /** Every object of the kind that has the label follows the template. */
  public void dependsOnLabelled(
      Template template, String apiVersion, String kind, String key, String value) {
    LabelSelector selector = new LabelSelector(Map.of(key, value), List.of());
    dependsOn(template, new Dependency(new ResourceType(apiVersion, kind), "", selector));
  }

  /** What the rules said it runs, components in name order. A contradiction becomes its fault. */
  public Needs of(Template template) {
    boolean taught = taught(template);
    if (!taught) {
      unread
          .getOrDefault(template, List.of())
          .forEach(
              field ->
                  field.doubt(
                      "leaves Berth without all that the pods need, so they may take more room than is counted"));
    }
    Needs needs = running(template, taught);
    Boolean byUser = idleByUser.get(template);
    return byUser != null && (byUser || !taught) ? needs.idle() : needs;
  }

  private Needs running(Template template, boolean taught) {
    List<Said> counted =
        said.getOrDefault(template, List.of()).stream()
            .filter(each -> each.builtIn() != taught && !each.nothing())
            .toList();
    if (counted.size() <= 1) {
      return counted.isEmpty() ? Needs.NOTHING : counted.get(0).needs();
    }
    Needs first = counted.get(0).needs();
    if (counted.stream().anyMatch(each -> each.needs().components().isEmpty())) {
      if (counted.stream().anyMatch(each -> !each.needs().equals(first))) {
        List<String> rules = counted.stream().map(Said::rule).distinct().sorted().toList();
        template.spec().reject("the rules " + rules + " disagree about what it runs");
      }
      return first;
    }
    Map<String, Component> components = new TreeMap<>();
    for (Said each : counted) {
      Component component = each.needs().components().get(0);
      if (components.put(component.name(), component) != null) {
        template.spec().reject("has two components named " + component.name());
      }
    }
    return new Needs(0, null, List.copyOf(components.values()));
  }

  /** What follows the template, by kind and then name. */
  public List<Dependency> dependenciesOf(Template template) {
    return dependencies.getOrDefault(template, Set.of()).stream()
        .sorted(
            Comparator.comparing((Dependency each) -> each.type().kind())
                .thenComparing(Dependency::name))
        .toList();
  }

  private void say(Template template, Needs needs) {
    said.computeIfAbsent(template, first -> new ArrayList<>(1))
        .add(new Said(rule, builtIn, needs, false));
  }
}
