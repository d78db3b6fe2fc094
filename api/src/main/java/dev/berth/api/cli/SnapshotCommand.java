package dev.berth.api.cli;

import dev.berth.adapters.live.Export;
import dev.berth.adapters.report.Text;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code berth snapshot}. */
@Command(
    name = "snapshot",
    description = "Export a control plane for -f, without Secrets' data. Changes nothing.")
public final class SnapshotCommand extends Subcommand {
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

  @Override
  public Integer call() throws IOException {
    if (file != null) {
      WholeFile.check("--out", file);
      InputGuard.check(command(), "--out", file);
    }
    Export export = Export.read(kubeconfig, terminal()::warn);
    if (file == null) {
      export.write(terminal().out());
      terminal().out().flush();
    } else {
      WholeFile.write(file, export::write);
      terminal().note("wrote " + Text.count(export.size(), "object") + " to " + file);
    }
    return ExitCode.DONE;
  }
}
