package dev.berth.adapters.apply;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.binding.Handover;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.live.PurgeModes;
import dev.berth.engine.model.Share;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A binding as the control plane has it, and what that says about a move. */
record LiveBinding(KubeObject object) {
  /** Names the last move that was begun. It is written in the same request as the clusters. */
  static final String MARK = "berth.dev/move";

  private static final int MARK_VERSION = 1;

  /** {@code held} is whether a second write has yet to complete the move. */
  static String mark(LayoutDifference shift, boolean held) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("version", MARK_VERSION)
        .put("from", LayoutDifference.text(shift.from()))
        .put("to", LayoutDifference.text(shift.to()))
        .put("held", held)
        .toString();
  }

  boolean marked(LayoutDifference shift, boolean held) {
    return object.annotation(MARK).equals(mark(shift, held));
  }

  List<Share> clusters() {
    return BindingFields.clusters(object);
  }

  List<Field> tasks() {
    return object.at("spec.gracefulEvictionTasks").items();
  }

  List<String> evictedFrom() {
    return evictedFrom(task -> true);
  }

  private List<String> evictedFrom(Predicate<Field> which) {
    return tasks().stream().filter(which).map(task -> task.key("fromCluster").text()).toList();
  }

  /** The clusters that it has to leave for a taint or a failure, and not for a move. */
  List<String> failedOverFrom() {
    return evictedFrom(task -> !task.key("reason").text().equals(Handover.REASON));
  }

  /** The change in what it takes of its clusters, where an old copy that is wanted back runs. */
  LayoutDifference load(List<Share> target) {
    List<Share> running = new ArrayList<>(clusters());
    for (Field task : tasks()) {
      String cluster = task.key("fromCluster").text();
      if (!PurgeModes.direct(task)
          && LayoutDifference.count(target, cluster) >= 0
          && LayoutDifference.count(running, cluster) < 0) {
        running.add(new Share(cluster, task.key("replicas").count(0)));
      }
    }
    return new LayoutDifference(running, target);
  }

  boolean scheduledOn(String cluster) {
    return LayoutDifference.count(clusters(), cluster) >= 0;
  }

  /** Its clusters, and those on which an eviction has left it running. */
  List<String> copies() {
    List<String> running = evictedFrom(task -> !PurgeModes.direct(task));
    return Stream.concat(clusters().stream().map(Share::cluster), running.stream()).toList();
  }

  /** Whether its old copy there stays until someone deletes it. */
  boolean keptByPolicyOn(String cluster) {
    return evictedFrom(task -> task.key("suppressDeletion").flag()).contains(cluster);
  }

  boolean suspended() {
    return object.at("spec.suspension.scheduling").flag();
  }

  String term() {
    return object.at("status").key(BindingFields.TERM).text();
  }

  /** Whether the scheduler's status is behind the spec, which keeps an eviction from ending. */
  boolean unobserved() {
    return !BindingFields.observed(object);
  }

  Optional<Field> report(String cluster) {
    return object.at("status.aggregatedStatus").items().stream()
        .filter(each -> each.key("clusterName").text().equals(cluster))
        .findFirst();
  }

  /** Why one of these clusters' copies cannot be relied on yet. */
  Optional<String> whyUnhealthy(List<String> among) {
    return clusters().stream()
        .filter(share -> among.contains(share.cluster()))
        .flatMap(share -> whyUnhealthy(share).stream())
        .findFirst();
  }

  /** Why it is not known to exist on the cluster. */
  Optional<String> unapplied(String cluster) {
    Field report = report(cluster).orElse(null);
    if (report == null) {
      return Optional.of(cluster + " has not reported it");
    }
    if (!report.key("applied").flag()) {
      String why = report.key("appliedMessage").text("no reason is given");
      return Optional.of("it is not applied on " + cluster + ": " + why);
    }
    return Optional.empty();
  }

  private Optional<String> whyUnhealthy(Share share) {
    String cluster = share.cluster();
    Optional<String> unapplied = unapplied(cluster);
    if (unapplied.isPresent()) {
      return unapplied;
    }
    Field report = report(cluster).orElseThrow();
    String health = report.key("health").text("Unknown");
    if (!health.equals("Healthy")) {
      return Optional.of("its health on " + cluster + " is " + health);
    }
    // A copy that is scaled up goes on reporting the health that it had at its old size.
    int ready = report.at("status.readyReplicas").count(share.replicas());
    return ready < share.replicas()
        ? Optional.of(ready + " of its " + share.replicas() + " replicas are ready on " + cluster)
        : Optional.empty();
  }

  /** Why the copies that a move leaves may still take room. One that a policy keeps is let be. */
  Optional<String> whyStillPresent(LayoutDifference shift) {
    if (shift.to().isEmpty()) {
      // With nothing scheduled, only the timeout ends a task, though the copy goes at once.
      return shift.left().stream()
          .filter(cluster -> report(cluster).isPresent() && evictedFrom().contains(cluster))
          .findFirst()
          .map(cluster -> "it has not stopped on " + cluster);
    }
    String since =
        whyUnhealthy(clusters().stream().map(Share::cluster).toList())
            .map(why -> ", since " + why)
            .orElse("");
    return evictedFrom(task -> !task.key("suppressDeletion").flag()).stream()
        .filter(shift.left()::contains)
        .findFirst()
        .map(cluster -> "Karmada has not ended its eviction from " + cluster + since);
  }
}
