package dev.berth.adapters.input.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.Reader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** JSON values one after another, with the comments and trailing commas that editors allow. */
final class JsonTokens implements Tokens {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_YAML_COMMENTS,
              JsonReadFeature.ALLOW_TRAILING_COMMA)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Limits.OBJECT_SIZE)
                  .maxNameLength(Limits.OBJECT_SIZE)
                  .build())
          .build();

  private final JsonParser parser;

  JsonTokens(JsonParser parser) {
    this.parser = parser;
  }

  static JsonTokens of(Reader text) throws IOException {
    return new JsonTokens(JSON.createParser(text));
  }

  /**
   * Whether a file's opening is JSON as far as it goes. YAML's flow style also starts with a brace.
   */
  static boolean begins(String opening, boolean whole) throws IOException {
    try (JsonParser trial = JSON.createParser(opening)) {
      JsonToken first = trial.nextToken();
      if (first == null || !first.isStructStart()) {
        return false;
      }
      for (JsonToken token = first; token != null; token = trial.nextToken()) {
        if (token.isScalarValue() && trial.getParsingContext().inRoot()) {
          return false;
        }
      }
      return true;
    } catch (JsonProcessingException malformed) {
      JsonLocation where = malformed.getLocation();
      // The cut may fall inside the last token.
      return malformed instanceof JsonEOFException
          || (!whole && where != null && where.getCharOffset() >= opening.length() - 8);
    }
  }

  @Override
  public Token next() throws IOException {
    try {
      JsonToken token = parser.nextToken();
      if (token == null) {
        return Token.END_OF_INPUT;
      }
      return switch (token) {
        case START_OBJECT -> Token.MAP;
        case START_ARRAY -> Token.LIST;
        case END_OBJECT, END_ARRAY -> Token.END;
        default -> Token.SCALAR;
      };
    } catch (JsonProcessingException malformed) {
      throw unreadable(malformed);
    }
  }

  @Override
  public @Nullable Object scalar() throws IOException {
    try {
      return switch (parser.currentToken()) {
        case VALUE_NULL -> null;
        case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
        case VALUE_NUMBER_INT -> parser.getNumberValue();
        case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
        default -> parser.getText();
      };
    } catch (JsonProcessingException malformed) {
      throw unreadable(malformed);
    } catch (NumberFormatException outOfRange) {
      throw new UnreadableException(line(), "a number is out of range");
    }
  }

  @Override
  public String key() throws IOException {
    return parser.currentName();
  }

  @Override
  public int line() {
    return Math.max(0, parser.currentTokenLocation().getLineNr());
  }

  /** Jackson's own messages quote the text, so only their sense is passed on. */
  private UnreadableException unreadable(JsonProcessingException malformed) {
    String message = String.valueOf(malformed.getOriginalMessage());
    String cause;
    if (message.startsWith("Unexpected end-of-input")) {
      cause = "it ends too early, so the file may be cut short";
    } else if (message.contains("was expecting comma")) {
      cause = "a comma is missing";
    } else if (message.contains("was expecting a colon")) {
      cause = "a colon is missing";
    } else if (message.contains("double-quote")) {
      cause = "a key must be in double quotes";
    } else if (message.startsWith("Unrecognized token")) {
      cause = "text must be in double quotes";
    } else if (message.contains("exceeds the maximum")) {
      cause = "a key, a number or a string is too long";
    } else {
      cause = "this character is not allowed here";
    }
    JsonLocation where =
        Objects.requireNonNullElse(malformed.getLocation(), parser.currentLocation());
    return new UnreadableException(
        where.getLineNr(), where.getColumnNr(), "not valid JSON: " + cause);
  }
}
