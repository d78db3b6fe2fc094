package dev.berth.api.cli;

import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.threads.Futures;
import dev.berth.engine.verdict.RuleMode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code --rules} and {@code --library} options. */
public final class RuleOptions extends CommandPart implements Supplier<RuleBook> {
  @Option(
      names = "--rules",
      paramLabel = "DIR",
      description = "A folder of your own rules. An edited copy of a built-in file replaces it.")
  private List<Path> folders = new ArrayList<>();

  @Option(
      names = "--library",
      split = ",",
      paramLabel = "NAME",
      description = "Ready-made policies to switch on.")
  private List<String> library = new ArrayList<>();

  @Mixin private final NowOption time = new NowOption();
  @Mixin private final EnforcementOption enforcement = new EnforcementOption();

  private @Nullable CompletableFuture<RuleBook> loading;

  /** Null unless the time is fixed. */
  public @Nullable Instant now() {
    return time.given();
  }

  public Map<String, RuleMode> modes() {
    return enforcement.modes();
  }

  public List<Path> folders() {
    return List.copyOf(folders);
  }

  public List<String> library() {
    return List.copyOf(library);
  }

  /** Adds a policy of the library, as if it had been asked for by name. */
  public void switchOn(String name) {
    if (!library.contains(name)) {
      library.add(name);
    }
  }

  /** Starts loading on another thread, so that the caller can read its input meanwhile. */
  public RuleOptions loadInBackground() {
    loading = Futures.inBackground("rule-loader", this::load);
    return this;
  }

  /** Waits for the rules of {@link #loadInBackground}. */
  @Override
  public RuleBook get() {
    return Futures.await(Objects.requireNonNull(loading));
  }

  private RuleBook load() {
    RuleBook book = RuleLoader.load(folders, library, this::warnOfEmpty).withModes(modes());

    Instant now = time.given();
    return now == null ? book : book.at(now);
  }

  /** Not an error, since a service may be started before its first rule is written. */
  private void warnOfEmpty(Path folder) {
    terminal().warn("--rules " + folder + " has no file that ends in .drl or .data.yaml");
  }
}
