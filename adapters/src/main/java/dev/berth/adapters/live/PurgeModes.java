package dev.berth.adapters.live;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.kube.Reply;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The two spellings of an eviction task's {@code purgeMode}. Karmada v1.15 renamed them. */
public final class PurgeModes {
  private static final String FIELD = "purgeMode";
  private static final String TASKS = "gracefulEvictionTasks";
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
  public static Reply send(Map<String, Object> patch, Function<Map<String, Object>, Reply> server) {
    Reply reply = server.apply(patch);
    for (Map<String, String> spelling : List.of(OLDER, NEWER)) {
      if (reply.code() == 422 && spelling.keySet().stream().anyMatch(old -> refuses(reply, old))) {
        return server.apply(respelled(patch, spelling));
      }
    }
    return reply;
  }

  private static boolean refuses(Reply reply, String mode) {
    return reply.message().contains(FIELD + ": Unsupported value: \"" + mode + "\"");
  }

  private static Map<String, Object> respelled(
      Map<String, Object> patch, Map<String, String> spelling) {
    Field spec = Field.root(patch, fault -> {}).key("spec");
    List<Object> tasks = new ArrayList<>();
    for (Field task : spec.key(TASKS).items()) {
      Map<String, @Nullable Object> copy = BindingFields.copy(task);
      copy.computeIfPresent(FIELD, (key, mode) -> spelling.getOrDefault(mode, mode.toString()));
      tasks.add(copy);
    }
    Map<String, Object> whole = new HashMap<>(patch);
    if (!tasks.isEmpty()) {
      Map<String, @Nullable Object> changed = BindingFields.copy(spec);
      changed.put(TASKS, tasks);
      whole.put("spec", changed);
    }
    return whole;
  }
}
