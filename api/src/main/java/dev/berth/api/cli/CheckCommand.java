package dev.berth.api.cli;

import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.rules.RuleCheck;
import dev.berth.api.app.FleetChecks;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth rules check}. */
@Command(
    name = "check",
    description =
        "Report every error in some rules. With -f, also warn of rules that miss the fleet.",
    footer = {
      "%nIt warns of text compared as a number, an unknown annotation, a malformed time"
          + " or window, and data that no rule reads or that has no value. With -f it also "
          + "warns of a label, annotation, resource or value that nothing in the fleet has, "
          + "and of a rule that never fires, unless it asks the time. These checks read the "
          + "rules' text, and follow no value into a function.",
      "%nRule, data and test files are UTF-8, or UTF-16 with a byte order mark, of at "
          + "most 16 MiB. Other files, and whatever is hidden, are ignored."
    })
public final class CheckCommand extends Subcommand {
  @Mixin private final FolderOptions rules = new FolderOptions();
  @Mixin private final NowOption time = new NowOption();
  @Mixin private final InputOptions input = new InputOptions();

  @Option(names = "--strict", description = "Fail on a warning too.")
  private boolean strict;

  @Override
  public Integer call() throws IOException {
    RuleCheck.CheckResult report =
        RuleCheck.run(
            rules.folders(),
            rules.library(),
            rules.modes(),
            time.orPresent(),
            input.given() ? this::fleet : null);
    Page page = terminal().page();
    report.errors().forEach(error -> page.line(Tone.BAD, "error: " + error));
    report.warnings().forEach(warning -> page.line(Tone.NOTICE, "warning: " + warning));
    boolean passed = report.errors().isEmpty() && (!strict || report.warnings().isEmpty());
    page.line(
        passed ? Tone.GOOD : Tone.BAD,
        (report.errors().isEmpty()
                ? Text.count(report.rules(), "rule")
                    + " in "
                    + Text.count(report.files(), "file")
                    + ": no errors"
                : Text.count(report.errors().size(), "error"))
            + (report.warnings().isEmpty()
                ? ""
                : ", " + Text.count(report.warnings().size(), "warning")));
    terminal().print(page);
    return passed ? ExitCode.DONE : ExitCode.CHECK_FAILED;
  }

  private Fleet fleet(RuleBook book) {
    Fleet fleet = input.read(() -> book).fleet();
    return strict ? FleetChecks.requireCluster(fleet) : fleet;
  }
}
