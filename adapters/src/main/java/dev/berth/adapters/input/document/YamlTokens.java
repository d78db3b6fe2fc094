package dev.berth.adapters.input.document;

import java.io.IOException;
import java.io.Reader;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** YAML documents one after another, as SnakeYAML parses them. */
final class YamlTokens implements Tokens {
  private static final Pattern TYPED = Pattern.compile("tag:yaml.org,2002:(null|bool|int|float)");

  private final StreamReader text;
  private final Parser parser;
  private Event event;

  /**
   * SnakeYAML copies an unfinished scalar each time that it fills its buffer of so many characters.
   */
  YamlTokens(Reader source, int buffer) {
    LoadSettings settings =
        LoadSettings.builder().setBufferSize(buffer).setCodePointLimit(Integer.MAX_VALUE).build();
    text = new StreamReader(settings, source);
    parser = new ParserImpl(settings, text);
    event = parser.next();
  }

  @Override
  public Token next() throws IOException {
    do {
      event = parse();
    } while (event.getEventId() == Event.ID.DocumentStart
        || event.getEventId() == Event.ID.DocumentEnd);
    return switch (event.getEventId()) {
      case MappingStart -> Token.MAP;
      case SequenceStart -> Token.LIST;
      case MappingEnd, SequenceEnd -> Token.END;
      case Scalar -> Token.SCALAR;
      case Alias -> Token.ALIAS;
      default -> Token.END_OF_INPUT;
    };
  }

  private Event parse() throws IOException {
    try {
      return parser.next();
    } catch (MarkedYamlEngineException malformed) {
      throw unreadable(malformed);
    } catch (ReaderException unprintable) {
      throw new UnreadableException(
          String.format(
              Locale.ROOT,
              "not valid YAML: U+%04X is not allowed, at character %d",
              unprintable.getCodePoint(),
              unprintable.getPosition() + 1));
    } catch (YamlEngineException | IllegalArgumentException failed) {
      throw failed.getCause() instanceof IOException unreadable
          ? unreadable
          : new UnreadableException(text.getLine() + 1, "not valid YAML");
    }
  }

  private static int lineOf(Optional<Mark> mark) {
    return mark.orElseThrow().getLine() + 1;
  }

  /** Whatever follows "found" may quote the text, so only known, fixed phrases are passed on. */
  private static UnreadableException unreadable(MarkedYamlEngineException malformed) {
    String problem = String.valueOf(malformed.getProblem());
    String context = String.valueOf(malformed.getContext());
    String cause;
    if (problem.contains("(TAB)")) {
      cause = "it has a tab where YAML allows only spaces";
    } else if (problem.contains("'`'")) {
      cause = "a backtick cannot start a value; remove any Markdown fence, or quote the value";
    } else if (problem.contains("cannot start any token")) {
      cause = "a value that starts with this character must be quoted";
    } else if (problem.contains("escape")) {
      cause = "a backslash in double quotes must be doubled";
    } else if (context.contains("quoted scalar")) {
      cause =
          "the quote that opens on line " + lineOf(malformed.getContextMark()) + " is never closed";
    } else if (problem.contains("could not find expected ':'")) {
      cause = "a colon and a space are missing on line " + lineOf(malformed.getContextMark());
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
    Mark where = malformed.getProblemMark().orElseThrow();
    return new UnreadableException(
        where.getLine() + 1, where.getColumn() + 1, "not valid YAML: " + cause);
  }

  @Override
  public @Nullable Object scalar() {
    ScalarEvent scalar = (ScalarEvent) event;
    boolean typed =
        scalar.getTag().map(tag -> TYPED.matcher(tag).matches()).orElse(scalar.isPlain());
    return typed ? YamlScalars.typed(scalar.getValue()) : scalar.getValue();
  }

  @Override
  public String key() {
    return ((ScalarEvent) event).getValue();
  }

  @Override
  public int line() {
    return lineOf(event.getStartMark());
  }

  @Override
  public @Nullable String anchor() {
    return event instanceof NodeEvent node
        ? node.getAnchor().map(Anchor::getValue).orElse(null)
        : null;
  }

  @Override
  public boolean mergeKey() {
    return event instanceof ScalarEvent scalar
        && scalar.isPlain()
        && scalar.getValue().equals("<<");
  }
}
