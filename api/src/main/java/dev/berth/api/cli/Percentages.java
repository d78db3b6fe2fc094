package dev.berth.api.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a percentage such as {@code 10%} or {@code 2.5%}. */
final class Percentages implements ITypeConverter<Double> {
  private static final Pattern FORM = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,2})?)%?");

  @Override
  public Double convert(String text) {
    Matcher matcher = FORM.matcher(text.strip());
    if (!matcher.matches() || Double.parseDouble(matcher.group(1)) > 100) {
      throw new TypeConversionException("\"" + text + "\" is not a percentage from 0% to 100%");
    }
    return Double.parseDouble(matcher.group(1));
  }
}
