package dev.berth.adapters.input.document;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;

/**
 * YAML documents one after another. A bare word is a number or a boolean only if it would be
 * written back the same way, so the labels {@code 1.10}, {@code 007} and {@code no} keep their
 * text.
 */
final class YamlTokens implements Tokens {
  private static final Pattern DECIMAL = Pattern.compile("-?(?:0|[1-9]\\d{0,17})(\\.\\d{1,18})?");

  private final YamlText text;
  private final Parser parser;
  private Event event;

  YamlTokens(Reader source) {
    this.text = new YamlText(source);
    this.parser = new ParserImpl(text, new LoaderOptions());
    this.event = parser.getEvent();
  }

  @Override
  public Token next() throws IOException {
    do {
      event = read();
    } while (event.is(Event.ID.DocumentStart) || event.is(Event.ID.DocumentEnd));
    return switch (event.getEventId()) {
      case MappingStart -> Token.MAP;
      case SequenceStart -> Token.LIST;
      case MappingEnd, SequenceEnd -> Token.END;
      case Scalar -> Token.SCALAR;
      case Alias -> Token.ALIAS;
      default -> Token.END_OF_INPUT;
    };
  }

  private Event read() throws IOException {
    try {
      return parser.getEvent();
    } catch (UncheckedIOException failed) {
      throw Objects.requireNonNull(failed.getCause());
    } catch (MarkedYAMLException malformed) {
      throw new UnreadableException(describe(malformed));
    } catch (YAMLException | IllegalArgumentException malformed) {
      throw new UnreadableException(text.getLine() + 1, "not valid YAML");
    }
  }

  /** Whatever follows "found" may quote the text, so only known, fixed phrases are passed on. */
  private String describe(MarkedYAMLException malformed) {
    String problem = String.valueOf(malformed.getProblem());
    String context = String.valueOf(malformed.getContext());
    String cause;
    if (problem.contains("(TAB)")) {
      cause = "it has a tab where YAML allows only spaces";
    } else if (problem.contains("cannot start any token")) {
      cause = "a value that starts with this character must be quoted";
    } else if (problem.contains("escape")) {
      cause = "a backslash in double quotes must be doubled";
    } else if (context.contains("quoted scalar")) {
      cause =
          "the quote that opens on line "
              + (malformed.getContextMark().getLine() + 1)
              + " is never closed";
    } else if (problem.contains("could not find expected ':'")) {
      cause =
          "a colon and a space are missing on line " + (malformed.getContextMark().getLine() + 1);
    } else if (problem.contains("not allowed here") || context.contains("parsing a block")) {
      cause =
          "check the indentation, and quote any value that has a colon, a brace or a quote in it";
    } else if (context.contains("flow")) {
      cause = "a bracket or brace is not closed, or a comma is missing";
    } else if (problem.contains("<document start>")) {
      cause = "documents must be separated by a line of ---";
    } else {
      cause = "this is not allowed here; quote the value if it is text";
    }
    return "line "
        + (malformed.getProblemMark().getLine() + 1)
        + ", column "
        + (malformed.getProblemMark().getColumn() + 1)
        + ": not valid YAML: "
        + cause;
  }

  @Override
  public @Nullable Object scalar() {
    ScalarEvent scalar = (ScalarEvent) event;
    String value = scalar.getValue();
    String tag = scalar.getTag();
    if (tag == null ? !scalar.isPlain() : !tag.matches("tag:yaml.org,2002:(null|bool|int|float)")) {
      return value;
    }
    return switch (value) {
      case "", "~", "null", "Null", "NULL" -> null;
      case "true" -> true;
      case "false" -> false;
      default -> numberOrText(value);
    };
  }

  private static Object numberOrText(String value) {
    char last = value.charAt(value.length() - 1);
    if (value.charAt(0) > '9' || last > '9' || !DECIMAL.matcher(value).matches()) {
      return value;
    }
    BigDecimal number = new BigDecimal(value);
    if (!number.toString().equals(value)) {
      return value;
    }
    if (number.scale() > 0) {
      return number;
    }
    long whole = number.longValue();
    return whole == (int) whole ? (Object) (int) whole : (Object) whole;
  }

  @Override
  public String key() {
    return ((ScalarEvent) event).getValue();
  }

  @Override
  public int line() {
    return event.getStartMark().getLine() + 1;
  }

  @Override
  public @Nullable String anchor() {
    return event instanceof NodeEvent node ? node.getAnchor() : null;
  }

  @Override
  public boolean mergeKey() {
    return event instanceof ScalarEvent scalar
        && scalar.isPlain()
        && scalar.getValue().equals("<<");
  }
}
