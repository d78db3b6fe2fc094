package dev.berth.api.cli;

import static dev.berth.api.cli.CommandException.badInput;
import static dev.berth.api.cli.CommandException.refuseIf;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.live.Export;
import dev.berth.adapters.report.Text;
import dev.berth.api.ui.Provenance;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Stack;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code -f} and {@code --kubeconfig}. Only {@link #read} insists on one of them. */
public final class InputOptions extends CommandPart {
  private static final String STANDARD_INPUT = "-";

  @Option(
      names = {"-f", "--filename"},
      arity = "1..*",
      parameterConsumer = UpToNextOption.class,
      paramLabel = "PATH",
      description = "Files or folders of Kubernetes objects, or - for standard input.")
  private List<String> paths = new ArrayList<>();

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "A Karmada control plane to read. Objects of -f are laid over its own.")
  private @Nullable Path kubeconfig;

  /** Kept, so that a command that reads its input twice sees one moment. */
  private @Nullable Export export;

  /** Left to itself, picocli would take a misspelt option for one more path. */
  static final class UpToNextOption implements IParameterConsumer {
    @Override
    public void consumeParameters(Stack<String> args, ArgSpec option, CommandSpec command) {
      List<String> paths = new ArrayList<>(option.<List<String>>getValue());
      int before = paths.size();
      while (!args.isEmpty()
          && (args.peek().equals(STANDARD_INPUT) || !args.peek().startsWith("-"))) {
        paths.add(args.pop());
      }
      if (paths.size() == before) {
        throw new ParameterException(command.commandLine(), "-f needs a file, a folder or -");
      }
      option.setValue(paths);
    }
  }

  public boolean given() {
    return !paths.isEmpty() || kubeconfig != null;
  }

  public boolean hasFiles() {
    return !paths.isEmpty();
  }

  public Optional<Path> kubeconfig() {
    return Optional.ofNullable(kubeconfig);
  }

  public boolean readsStandardInput() {
    return paths.contains(STANDARD_INPUT);
  }

  /** Reads the input. The rules are asked for only if there are manifests to interpret. */
  public Snapshot read(Supplier<RuleBook> rules) {
    return read(rules, List.of());
  }

  /** Reads the input and further sources as one. */
  public Snapshot read(Supplier<RuleBook> rules, List<Source> more) {
    refuseIf(
        !given(),
        "no input: give -f with a file, a folder, or - for standard input, or give --kubeconfig");
    return SnapshotReader.read(Stream.concat(sources().stream(), more.stream()).toList(), rules);
  }

  public List<Source> sources() {
    List<Source> sources = new ArrayList<>(paths.stream().distinct().map(this::source).toList());
    if (kubeconfig != null) {
      if (export == null) {
        export = Export.read(kubeconfig, terminal()::warn);
      }
      sources.add(export.source());
    }
    return sources;
  }

  /** Of the input and the rules. It reads the files again, so only when a report asks. */
  Supplier<Provenance> provenance(RuleOptions rules) {
    return () -> provenance().with("Rules", rules.get());
  }

  /** The command line, and which input it found there. */
  public Provenance provenance() {
    List<String> input =
        new ArrayList<>(paths.stream().distinct().map(InputOptions::identified).toList());
    if (kubeconfig != null) {
      input.add(
          "the control plane of "
              + kubeconfig
              + ", as of "
              + Instant.now().truncatedTo(ChronoUnit.SECONDS));
    }
    CommandSpec root = command().root();
    String arguments = String.join(" ", root.commandLine().getParseResult().originalArgs());
    return Provenance.NONE
        .with("Command", List.of(root.name() + " " + arguments))
        .with("Input", input);
  }

  /** With a digest of the file, or of the folder's JSON and YAML. A pipe cannot be read again. */
  static String identified(String name) {
    if (name.equals(STANDARD_INPUT)) {
      return "standard input";
    }
    Path path = Path.of(name);
    boolean folder = Files.isDirectory(path);
    try (Stream<Path> all = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> files =
          all.filter(Files::isRegularFile)
              .filter(each -> !folder || Source.isReadInFolder(path.relativize(each)))
              .sorted()
              .toList();
      MessageDigest digest = DigestUtils.getSha256Digest();
      for (Path file : files) {
        DigestUtils.updateDigest(digest, file);
      }
      String hash = HexFormat.of().formatHex(digest.digest()).substring(0, Provenance.HASH_DIGITS);
      String what = folder ? Text.count(files.size(), "file") + " in " + name : name;
      return files.isEmpty() ? name : what + ", SHA-256 " + hash;
    } catch (IOException | UncheckedIOException unreadable) {
      return name;
    }
  }

  private Source source(String path) {
    if (path.isEmpty()) {
      // An unset shell variable would otherwise read the whole current folder.
      throw badInput("-f was given an empty path");
    }
    return path.equals(STANDARD_INPUT)
        ? Source.of("standard input", terminal().in())
        : Source.of(Path.of(path));
  }
}
