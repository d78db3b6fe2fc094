package dev.berth.adapters.input.document;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** JSON or YAML as one stream of events. A map's keys and values come in turn. */
interface Tokens {
  enum Token {
    MAP,
    LIST,
    END,
    SCALAR,
    ALIAS,
    END_OF_INPUT
  }

  Token next() throws IOException;

  /** The current scalar: text, a number, a boolean or null. */
  @Nullable Object scalar() throws IOException;

  /** The current scalar as a key. */
  String key() throws IOException;

  /** The line that the current token starts on, from 1; 0 if there are no lines. */
  int line();

  /** The anchor that the current token defines or, for an alias, refers to. */
  default @Nullable String anchor() {
    return null;
  }

  /** Whether the current scalar is YAML's {@code <<}. */
  default boolean mergeKey() {
    return false;
  }
}
