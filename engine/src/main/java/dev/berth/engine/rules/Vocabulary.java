package dev.berth.engine.rules;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.needs.Template;
import dev.berth.engine.verdict.Clusters;
import dev.berth.engine.verdict.Workloads;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The names that a rule file may use without importing them. */
final class Vocabulary {
  static final List<String> STATIC_NAMES =
      List.of("CLUSTER", "ZONE", "REGION", "PROVIDER", "label");

  /** In the order in which a name is looked up. */
  private static final List<String> PACKAGES =
      List.of(Cluster.class.getPackageName(), Template.class.getPackageName());

  private static final List<Class<?>> OTHERS =
      List.of(
          Clusters.class,
          Workloads.class,
          Data.class,
          List.class,
          ArrayList.class,
          Set.class,
          HashSet.class,
          TreeSet.class,
          LinkedHashSet.class,
          Map.class,
          HashMap.class,
          TreeMap.class,
          LinkedHashMap.class,
          Collection.class,
          Collections.class,
          Arrays.class,
          Objects.class,
          Optional.class,
          Comparator.class,
          Collectors.class);

  /** The types that a pattern usually names, for suggestions. */
  static final List<String> COMMON =
      List.of(
          "Workload",
          "Cluster",
          "Placement",
          "Quota",
          "ResourceType",
          "Data",
          "Now",
          "Team",
          "Template",
          "Taint",
          "Share",
          "Clusters",
          "Workloads",
          "Strategy",
          "Resources",
          "Topology");

  private Vocabulary() {}

  static Optional<Class<?>> type(String simpleName) {
    for (String each : PACKAGES) {
      try {
        Class<?> type =
            Class.forName(each + "." + simpleName, false, Vocabulary.class.getClassLoader());
        if (Modifier.isPublic(type.getModifiers())) {
          return Optional.of(type);
        }
      } catch (ClassNotFoundException | NoClassDefFoundError absent) {
        // The second is how a file system that ignores case answers CLUSTER.
      }
    }
    return OTHERS.stream().filter(type -> type.getSimpleName().equals(simpleName)).findFirst();
  }

  /** The public methods of a type that mean something to a rule's author, in name order. */
  static List<Method> members(Class<?> type) {
    Set<String> plumbing = Set.of("equals", "hashCode", "toString", "toBuilder", "builder");
    return Arrays.stream(type.getMethods())
        .filter(
            method ->
                method.getDeclaringClass() != Object.class && !plumbing.contains(method.getName()))
        .sorted(
            Comparator.comparing(Method::getName)
                .thenComparing(Method::getParameterCount)
                .thenComparing(Method::toString))
        .toList();
  }
}
