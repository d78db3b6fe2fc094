package dev.berth.adapters.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
  private static final byte[] CONTENT = "compiled".getBytes(StandardCharsets.UTF_8);

  @TempDir Path folder;

  @Test
  void anotherProcessReadsWhatWasPut() {
    new DiskCache(folder).put("ab", CONTENT);

    assertThat(new DiskCache(folder).get("ab")).contains(CONTENT);
    assertThat(new DiskCache(folder).get("cd")).isEmpty();
  }

  @Test
  void anEntryWithAnyByteChangedOrCutOffIsAMiss() throws IOException {
    new DiskCache(folder).put("ab", CONTENT);
    Path file = folder.resolve("ab.rules");
    byte[] stored = Files.readAllBytes(file);

    for (int at = 0; at < stored.length; at++) {
      byte[] damaged = stored.clone();
      damaged[at] ^= 1;
      Files.write(file, damaged);
      assertThat(new DiskCache(folder).get("ab")).isEmpty();
      Files.write(file, Arrays.copyOf(stored, at));
      assertThat(new DiskCache(folder).get("ab")).isEmpty();
    }
  }

  @Test
  void anEntryUnderAnotherKeyIsAMiss() throws IOException {
    new DiskCache(folder).put("ab", CONTENT);
    Files.move(folder.resolve("ab.rules"), folder.resolve("cd.rules"));

    assertThat(new DiskCache(folder).get("cd")).isEmpty();
  }

  @Test
  void aFolderThatCannotBeMadeIsNoError() throws IOException {
    DiskCache cache = new DiskCache(Files.createFile(folder.resolve("file")).resolve("below"));

    cache.put("ab", CONTENT);

    assertThat(cache.get("ab")).contains(CONTENT);
  }

  @Test
  void readersNeverSeeHalfOfWhatOthersWrite() {
    byte[] large = new byte[200_000];
    new DiskCache(folder).put("ab", large);

    IntStream.range(0, 100)
        .parallel()
        .forEach(
            each -> {
              new DiskCache(folder).put("ab", large);
              assertThat(new DiskCache(folder).get("ab").map(found -> found.length))
                  .contains(large.length);
            });
  }

  @Test
  void onlyItsOwnLongUnusedEntriesArePruned() throws IOException {
    FileTime longAgo = FileTime.from(Instant.now().minus(Duration.ofDays(40)));
    for (String key : List.of("0a", "0b")) {
      new DiskCache(folder).put(key, CONTENT);
    }
    for (Path file :
        List.of(
            folder.resolve("0a.rules"),
            folder.resolve("0b.rules"),
            Files.createFile(folder.resolve("notes.txt")))) {
      Files.setLastModifiedTime(file, longAgo);
    }
    assertThat(new DiskCache(folder).get("0b")).isPresent();

    new DiskCache(folder).put("0c", CONTENT);

    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("0b.rules", "0c.rules", "notes.txt");
  }

  @Test
  void theVariableOutranksThePropertyWhichOutranksXdg() {
    Map<String, String> xdg = Map.of("XDG_CACHE_HOME", folder.toString());

    assertThat(DiskCache.root(Map.of("BERTH_CACHE", "env"), "property")).isEqualTo(Path.of("env"));
    assertThat(DiskCache.root(xdg, "property")).isEqualTo(Path.of("property"));
    assertThat(DiskCache.root(xdg, "")).isEqualTo(folder.resolve("berth"));
    assertThat(DiskCache.root(Map.of("HOME", "home"), "")).isEqualTo(Path.of("home/.cache/berth"));
  }
}
