package dev.berth.adapters.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.input.document.Limits;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Somewhere to read Kubernetes objects from: a path, a stream, or what is parsed already.
 *
 * @param name under which its problems are reported
 */
public record Source(
    String name,
    @Nullable Path path,
    @Nullable InputStream stream,
    @Nullable JsonNode parsed,
    long limit) {
  static final String CONTROL_PLANE = "the control plane";

  /** A file, or a folder with all the JSON and YAML files below it. */
  public static Source of(Path path) {
    return new Source(path.toString(), path, null, null, Limits.FILE_SIZE);
  }

  /** Whether a folder's file is read, by its path within the folder. */
  public static boolean isReadInFolder(Path file) {
    return StreamSupport.stream(file.spliterator(), false).noneMatch(Sources::hidden)
        && Sources.hasKnownEnding(file);
  }

  /** A stream, which reading closes. Problems in it are reported under the name. */
  public static Source of(String name, InputStream stream) {
    return of(name, stream, Limits.FILE_SIZE);
  }

  /** The same, where aliases may expand it to no more than so many bytes. */
  public static Source of(String name, InputStream stream, long limit) {
    return new Source(name, null, stream, null, limit);
  }

  /** A live control plane's objects, which those of other sources replace. */
  public static Source ofControlPlane(InputStream stream) {
    return of(CONTROL_PLANE, stream);
  }

  /** An object, a List or an array of objects that is parsed already. */
  public static Source of(String name, JsonNode parsed) {
    return new Source(name, null, null, parsed, Limits.FILE_SIZE);
  }
}
