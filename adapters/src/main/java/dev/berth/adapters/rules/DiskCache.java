package dev.berth.adapters.rules;

import dev.berth.engine.rules.RuleCache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * Compiled rules in a folder, a file each. A file has the format's version, a checksum of its key
 * and content, and then the content. It appears whole or not at all, so processes can share them.
 */
final class DiskCache implements RuleCache {
  private static final int FORMAT = 0xBE570001;
  private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES;
  private static final Pattern OWN_FILE = Pattern.compile("[0-9a-f]+\\.(rules|[0-9a-f]+\\.tmp)");

  static final int MAX_ENTRIES = 1000;
  private static final Duration MAX_UNUSED = Duration.ofDays(30);

  private final Path folder;

  /** Spares a second compilation in this process when the folder cannot be written. */
  private final RuleCache unsaved = RuleCache.inMemory();

  private final AtomicBoolean pruned = new AtomicBoolean();

  DiskCache(Path folder) {
    this.folder = folder;
  }

  /** The cache under {@code $BERTH_CACHE}, the property {@code berth.cache} or the XDG cache. */
  static RuleCache standard() {
    try {
      return new DiskCache(
          root(System.getenv(), System.getProperty("berth.cache", "")).resolve("rules"));
    } catch (InvalidPathException unusable) {
      return RuleCache.inMemory();
    }
  }

  static Path root(Map<String, String> environment, String property) {
    String chosen = environment.getOrDefault("BERTH_CACHE", "");
    if (!chosen.isEmpty() || !property.isEmpty()) {
      return Path.of(chosen.isEmpty() ? property : chosen);
    }
    Path xdg = Path.of(environment.getOrDefault("XDG_CACHE_HOME", ""));
    String home = environment.getOrDefault("HOME", "");
    return (xdg.isAbsolute()
            ? xdg
            : Path.of(home.isEmpty() ? System.getProperty("user.home") : home, ".cache"))
        .resolve("berth");
  }

  @Override
  public Optional<byte[]> get(String key) {
    Path file = folder.resolve(key + ".rules");
    try {
      ByteBuffer stored = ByteBuffer.wrap(Files.readAllBytes(file));
      if (stored.remaining() >= HEADER_BYTES && stored.getInt() == FORMAT) {
        long checksum = stored.getLong();
        byte[] content = new byte[stored.remaining()];
        stored.get(content);
        if (checksum == checksum(key, content)) {
          markUsed(file);
          return Optional.of(content);
        }
      }
      return unsaved.get(key);
    } catch (IOException absent) {
      return unsaved.get(key);
    }
  }

  @Override
  public void put(String key, byte[] compiled) {
    byte[] stored =
        ByteBuffer.allocate(HEADER_BYTES + compiled.length)
            .putInt(FORMAT)
            .putLong(checksum(key, compiled))
            .put(compiled)
            .array();
    Path draft =
        folder.resolve(key + "." + Long.toHexString(new SplittableRandom().nextLong()) + ".tmp");
    try {
      Files.createDirectories(folder);
      Files.write(draft, stored, StandardOpenOption.CREATE_NEW);
      Files.move(draft, folder.resolve(key + ".rules"), StandardCopyOption.ATOMIC_MOVE);
      if (!pruned.getAndSet(true)) {
        prune();
      }
    } catch (IOException | UncheckedIOException unwritable) {
      unsaved.put(key, compiled);
      draft.toFile().delete();
    }
  }

  /** Drops the entries that went unused for long, and the least recently used beyond the most. */
  private void prune() throws IOException {
    Map<Path, Long> lastUsed = new TreeMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      files
          .filter(file -> OWN_FILE.matcher(file.getFileName().toString()).matches())
          .forEach(file -> lastUsed.put(file, file.toFile().lastModified()));
    }
    long oldest = Instant.now().minus(MAX_UNUSED).toEpochMilli();
    int kept = 0;
    for (Map.Entry<Path, Long> entry :
        lastUsed.entrySet().stream()
            .sorted(Map.Entry.<Path, Long>comparingByValue().reversed())
            .toList()) {
      if (++kept > MAX_ENTRIES || entry.getValue() < oldest) {
        Files.deleteIfExists(entry.getKey());
      }
    }
  }

  private static void markUsed(Path file) {
    try {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
    } catch (IOException readOnly) {
      // Nothing prunes a cache that cannot be written.
    }
  }

  private static long checksum(String key, byte[] content) {
    CRC32C checksum = new CRC32C();
    checksum.update(key.getBytes(StandardCharsets.UTF_8));
    checksum.update(content);
    return checksum.getValue();
  }
}
