package dev.berth.adapters.kube;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An object as a watch saw it.
 *
 * @param version its {@code resourceVersion}
 * @param content made only on demand, as most sightings are echoes; null if it was deleted
 * @param listed whether it is from a fresh list, which is right even where versions went back
 */
public record WatchEvent(
    ObjectKey key, long version, @Nullable Supplier<KubeObject> content, boolean listed) {
  public static WatchEvent of(KubeObject object) {
    return new WatchEvent(object.key(), versionOf(object), () -> object, false);
  }

  public static long versionOf(KubeObject object) {
    return version(object.at("metadata.resourceVersion").text());
  }

  /** 0 for a text that is no version. */
  public static long version(@Nullable String text) {
    return text != null && text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
  }
}
