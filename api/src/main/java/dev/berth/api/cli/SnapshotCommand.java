package dev.berth.api.cli;

import dev.berth.adapters.live.Export;
import dev.berth.adapters.report.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code berth snapshot}. */
@Command(
    name = "snapshot",
    description = "Export a control plane for -f, without Secrets' data. Changes nothing.")
public final class SnapshotCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Spec private @Nullable CommandSpec command;

  @Option(
      names = "--kubeconfig",
      required = true,
      paramLabel = "FILE",
      description = "The Karmada control plane to read.")
  private Path kubeconfig = Path.of("");

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Write to this file, and not to standard output.")
  private @Nullable Path file;

  public SnapshotCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (file != null) {
      WholeFile.check("--out", file);
      InputGuard.check(Objects.requireNonNull(command), "--out", file);
    }
    Export export = Export.read(kubeconfig, warning -> terminal.note("warning: " + warning));
    if (file == null) {
      export.write(terminal.out());
      terminal.out().flush();
    } else {
      WholeFile.write(file, export::write);
      terminal.note("wrote " + Text.count(export.size(), "object") + " to " + file);
    }
    return ExitCode.DONE;
  }
}
