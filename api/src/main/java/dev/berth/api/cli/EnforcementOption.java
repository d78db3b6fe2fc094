package dev.berth.api.cli;

import dev.berth.engine.verdict.RuleMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The {@code --enforcement} option. */
final class EnforcementOption {
  private record ModeOverride(String rule, RuleMode mode) {}

  /** A rule's name may itself have an equals sign or a colon, and its mode cannot. */
  private static final class ModeConverter implements ITypeConverter<ModeOverride> {
    @Override
    public ModeOverride convert(String text) {
      int equals = text.lastIndexOf('=');
      if (equals < 1) {
        throw new TypeConversionException(
            "\"" + text + "\" is not RULE=warn, RULE=soft:PENALTY or RULE=enforced");
      }
      String[] parts = text.substring(equals + 1).split(":", 2);
      try {
        RuleMode mode = RuleMode.parse(parts[0], parts.length == 2 ? parts[1] : null);
        if (parts.length == 2 && !mode.soft()) {
          throw new TypeConversionException("only soft takes a penalty, not " + parts[0]);
        }
        return new ModeOverride(text.substring(0, equals), mode);
      } catch (IllegalArgumentException wrong) {
        throw new TypeConversionException(wrong.getMessage());
      }
    }
  }

  @Option(
      names = "--enforcement",
      paramLabel = "RULE=MODE",
      converter = ModeConverter.class,
      description = "Override a rule's mode: warn, soft, soft:PENALTY or enforced.")
  private List<ModeOverride> overrides = new ArrayList<>();

  /** By rule. The last mode given for a rule counts. */
  Map<String, RuleMode> modes() {
    Map<String, RuleMode> modes = new TreeMap<>();
    overrides.forEach(each -> modes.put(each.rule(), each.mode()));
    return modes;
  }
}
