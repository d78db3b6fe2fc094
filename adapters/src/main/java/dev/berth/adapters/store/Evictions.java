package dev.berth.adapters.store;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.binding.EvictionTasks;
import dev.berth.adapters.input.KubeObject;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.Share;
import dev.berth.engine.needs.Field;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Does what Karmada's API server and controllers would for a failover: dates taints, and ends
 * tasks.
 */
final class Evictions {
  private static final String TASKS = EvictionTasks.FIELD;

  private Evictions() {}

  /** A toleration's seconds run from when its taint was first stored, however often it is sent. */
  static KubeObject withDatedTaints(KubeObject cluster, @Nullable KubeObject old, Instant now) {
    List<Field> taints = cluster.at("spec.taints").items();
    if (taints.stream().noneMatch(Evictions::undated)) {
      return cluster;
    }
    List<Field> earlier = old == null ? List.of() : old.at("spec.taints").items();
    List<@Nullable Object> dated = new ArrayList<>();
    for (Field taint : taints) {
      if (undated(taint) && taint.value() instanceof Map<?, ?> fields) {
        Map<Object, Object> copy = new HashMap<>(fields);
        copy.put(
            "timeAdded",
            earlier.stream()
                .filter(each -> identity(each).equals(identity(taint)) && !undated(each))
                .map(each -> each.key("timeAdded").text())
                .findFirst()
                .orElse(now.truncatedTo(ChronoUnit.MILLIS).toString()));
        dated.add(copy);
      } else {
        dated.add(taint.value());
      }
    }
    return cluster.with(dated, "spec", "taints");
  }

  private static boolean undated(Field taint) {
    return taint.key("effect").text().equals("NoExecute") && !taint.key("timeAdded").present();
  }

  private static List<String> identity(Field taint) {
    return List.of(taint.key("key").text(), taint.key("value").text(), taint.key("effect").text());
  }

  /** A binding that is sent with no word of tasks keeps those of a failover. */
  static KubeObject withTasksOf(KubeObject old, KubeObject sent) {
    List<Field> own = tasks(old).stream().filter(Evictions::isOwn).toList();
    return own.isEmpty() || sent.at("spec").key(TASKS).present()
        ? sent
        : sent.with(own.stream().map(Field::value).toList(), "spec", TASKS);
  }

  /**
   * The binding with more tasks, and without those that have ended. What an ended task's cluster
   * last said goes with it, or the work would be evicted again as soon as it came back.
   */
  static KubeObject advanced(KubeObject binding, List<Map<String, Object>> more, Instant now) {
    if (more.isEmpty() && tasks(binding).isEmpty()) {
      return binding;
    }
    boolean healthy = more.isEmpty() && healthy(binding);
    List<@Nullable Object> open = new ArrayList<>();
    Set<String> left = new HashSet<>();
    for (Field task : tasks(binding)) {
      if (isOwn(task) && !task.key("suppressDeletion").flag() && (healthy || expired(task, now))) {
        left.add(task.key("fromCluster").text());
      } else {
        open.add(task.value());
      }
    }
    open.addAll(more);
    KubeObject after = binding.with(open.isEmpty() ? null : open, "spec", TASKS);
    List<Field> reports = binding.at("status.aggregatedStatus").items();
    List<Field> kept =
        reports.stream().filter(each -> !left.contains(each.key("clusterName").text())).toList();
    return kept.size() == reports.size()
        ? after
        : after.with(kept.stream().map(Field::value).toList(), "status", "aggregatedStatus");
  }

  private static List<Field> tasks(KubeObject binding) {
    return binding.at("spec").key(TASKS).items();
  }

  private static boolean isOwn(Field task) {
    return task.key("producer").text().equals(EvictionTasks.PRODUCER);
  }

  private static boolean healthy(KubeObject binding) {
    List<Share> shares = BindingFields.clusters(binding);
    List<Report> reports = binding.reports();
    Predicate<Share> runs =
        share ->
            reports.stream()
                .anyMatch(
                    each -> each.cluster().equals(share.cluster()) && each.runs(share.replicas()));
    return !shares.isEmpty() && shares.stream().allMatch(runs);
  }

  /** Preserved state is nowhere else, so it waits for the new copy however long that takes. */
  private static boolean expired(Field task, Instant now) {
    try {
      int seconds = task.key("gracePeriodSeconds").count((int) EvictionTasks.GRACE.toSeconds());
      return !task.key("preservedLabelState").present()
          && !now.minusSeconds(seconds)
              .isBefore(Instant.parse(task.key("creationTimestamp").text()));
    } catch (DateTimeParseException undated) {
      return false;
    }
  }
}
