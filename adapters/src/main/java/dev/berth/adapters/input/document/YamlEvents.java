package dev.berth.adapters.input.document;

import java.io.IOException;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerImpl;

/** All of YAML, through SnakeYAML, from wherever the text stands. */
final class YamlEvents implements Tokens {
  private static final LoaderOptions OPTIONS = new LoaderOptions();
  private static final Pattern TYPED = Pattern.compile("tag:yaml.org,2002:(null|bool|int|float)");

  private final YamlText text;
  private final Scanner scanner;
  private final Parser parser;
  private Event event;

  YamlEvents(YamlText text) {
    this.text = text;
    this.scanner = new ScannerImpl(text, OPTIONS);
    this.parser = new ParserImpl(scanner);
    this.event = parser.getEvent();
  }

  @Override
  public Token next() throws IOException {
    do {
      event = translating(parser::getEvent);
    } while (event.is(Event.ID.DocumentStart) || event.is(Event.ID.DocumentEnd));
    text.release(event.getStartMark());
    return switch (event.getEventId()) {
      case MappingStart -> Token.MAP;
      case SequenceStart -> Token.LIST;
      case MappingEnd, SequenceEnd -> Token.END;
      case Scalar -> Token.SCALAR;
      case Alias -> Token.ALIAS;
      default -> Token.END_OF_INPUT;
    };
  }

  /** Whether the current token opens a map or a list that has no brackets, anchor or tag. */
  boolean opensPlainBlock() {
    return event instanceof CollectionStartEvent start
        && !start.isFlow()
        && start.getAnchor() == null
        && start.getTag() == null;
  }

  /** Takes the text back to just after what has been handed out: the scanner reads ahead. */
  void handBack() throws IOException {
    text.rewind(translating(scanner::peekToken).getStartMark());
  }

  private <T> T translating(Supplier<T> step) throws UnreadableException {
    try {
      return step.get();
    } catch (MarkedYAMLException malformed) {
      throw new UnreadableException(describe(malformed));
    } catch (YAMLException | IllegalArgumentException malformed) {
      throw new UnreadableException(text.getLine() + 1, "not valid YAML");
    }
  }

  /** Whatever follows "found" may quote the text, so only known, fixed phrases are passed on. */
  private static String describe(MarkedYAMLException malformed) {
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
    boolean typed =
        scalar.getTag() == null ? scalar.isPlain() : TYPED.matcher(scalar.getTag()).matches();
    return typed ? YamlScalars.typed(scalar.getValue()) : scalar.getValue();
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
