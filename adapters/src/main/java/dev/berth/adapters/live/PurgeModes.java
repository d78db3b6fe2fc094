package dev.berth.adapters.live;

import dev.berth.adapters.binding.EvictionTasks;
import dev.berth.adapters.binding.MergePatch;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.Reply;
import dev.berth.engine.needs.Field;
import java.util.List;
import java.util.Map;

/** The two spellings of an eviction task's {@code purgeMode}. Karmada v1.15 renamed them. */
public final class PurgeModes {
  private static final String FIELD = "purgeMode";
  private static final Map<String, String> OLDER =
      Map.of("Directly", "Immediately", "Gracefully", "Graciously");
  private static final Map<String, String> NEWER =
      Map.of("Immediately", "Directly", "Graciously", "Gracefully");

  private PurgeModes() {}

  /** Whether the task's copy is deleted at once. */
  public static boolean direct(Field task) {
    String mode = task.key(FIELD).text();
    return NEWER.getOrDefault(mode, mode).equals("Directly");
  }

  /**
   * Sends a binding's patch, and once more in the other spelling if the server refuses this one.
   * The refusal is the one sign of the version that needs no further permission.
   */
  public static Reply send(ControlPlane plane, String path, MergePatch patch) {
    Reply reply = plane.patch(path, patch.tree());
    List<Field> tasks = patch.at("spec").key(EvictionTasks.FIELD).items();
    for (Map<String, String> spelling : List.of(OLDER, NEWER)) {
      if (!tasks.isEmpty() && spelling.keySet().stream().anyMatch(old -> refuses(reply, old))) {
        return plane.patch(
            path, patch.withTasks(tasks, (task, copy) -> respell(copy, spelling)).tree());
      }
    }
    return reply;
  }

  private static boolean refuses(Reply reply, String mode) {
    return reply.code() == 422
        && reply.message().contains(FIELD + ": Unsupported value: \"" + mode + "\"");
  }

  private static void respell(Map<String, Object> task, Map<String, String> spelling) {
    task.computeIfPresent(FIELD, (key, mode) -> spelling.getOrDefault(mode, mode.toString()));
  }
}
