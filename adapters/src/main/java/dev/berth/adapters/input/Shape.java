package dev.berth.adapters.input;

import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.NearMiss;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A schema. Reading a value through it reports what is wrong, and gives the value as an API server
 * would store it: typed, defaulted, and without unknown fields or zero values.
 */
abstract class Shape {
  /**
   * What becomes of an unknown field that resembles no known one. A near miss is always refused.
   */
  enum Unknown {
    REFUSED,
    IGNORED
  }

  static final Shape ANY = scalar(Field::value);
  static final Shape TEXT = scalar(Field::text);
  static final Shape FLAG = scalar(Field::flag);
  static final Shape INTEGER = whole(Integer.MIN_VALUE, Integer.MAX_VALUE);
  static final Shape COUNT = whole(0, Integer.MAX_VALUE);
  static final Shape TEXTS = scalar(Field::texts);
  static final Shape TEXT_MAP = scalar(Field::textMap);

  abstract @Nullable Object read(Field field, Unknown unknown);

  /** The path below this shape at which a field of this name belongs, if there is one. */
  abstract Optional<String> pathTo(String name);

  static Shape whole(long least, long most) {
    return scalar(field -> field.whole(least, most, Math.max(least, 0)));
  }

  static Shape oneOf(String... words) {
    List<String> known = List.of(words);
    return scalar(
        field -> {
          String word = field.text();
          if (word.isEmpty() || known.contains(word)) {
            return word;
          }
          String choices = String.join(" or ", known);
          field.reject(
              "must be " + choices + ", found \"" + word + "\"" + NearMiss.hint(word, known));
          return NearMiss.nearest(word, known).orElse(known.get(0));
        });
  }

  static Shape listOf(Shape item) {
    return over(
        item,
        (field, unknown) -> {
          List<@Nullable Object> items = new ArrayList<>();
          field.items().forEach(each -> items.add(item.read(each, unknown)));
          return items;
        });
  }

  /** Passes a value through unread, because a {@link Memo} reads it once for all who share it. */
  static Shape readElsewhere(Shape shape) {
    return over(shape, (field, unknown) -> field.value());
  }

  static Struct struct() {
    return new Struct(Map.of());
  }

  /** Any number that an {@code int} holds; 0 if it is missing. */
  static int integer(Field field) {
    return (int) field.whole(Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
  }

  private static Shape scalar(Function<Field, @Nullable Object> reader) {
    return over(struct(), (field, unknown) -> reader.apply(field));
  }

  /** A shape that has the fields of another below it. */
  private static Shape over(Shape below, BiFunction<Field, Unknown, @Nullable Object> reader) {
    return new Shape() {
      @Override
      @Nullable Object read(Field field, Unknown unknown) {
        return reader.apply(field, unknown);
      }

      @Override
      Optional<String> pathTo(String name) {
        return below.pathTo(name);
      }
    };
  }

  private record Member(
      Shape shape, boolean required, boolean keepsZero, @Nullable Object otherwise) {}

  /** An object with named fields. Each step gives a new shape. */
  static final class Struct extends Shape {
    private final Map<String, Member> members;

    /** Those that matter even where they are left out. */
    private final Map<String, Member> needed;

    private Struct(Map<String, Member> members) {
      this.members = members;
      needed = new LinkedHashMap<>(members);
      needed.values().removeIf(member -> !member.required() && member.otherwise() == null);
    }

    Struct field(String name, Shape shape) {
      return with(name, new Member(shape, false, false, null));
    }

    Struct required(String name, Shape shape) {
      return with(name, new Member(shape, true, true, null));
    }

    /** A field in which zero or false differs from nothing. */
    Struct nullable(String name, Shape shape) {
      return with(name, new Member(shape, false, true, null));
    }

    Struct defaulted(String name, Shape shape, Object otherwise) {
      return with(name, new Member(shape, false, true, otherwise));
    }

    /** Fields that are known, and left for others to read. */
    Struct unchecked(String... names) {
      Struct struct = this;
      for (String name : names) {
        struct = struct.field(name, ANY);
      }
      return struct;
    }

    private Struct with(String name, Member member) {
      Map<String, Member> more = new LinkedHashMap<>(members);
      more.put(name, member);
      return new Struct(more);
    }

    @Override
    Map<String, Object> read(Field field, Unknown unknown) {
      Map<String, Object> stored = new TreeMap<>();
      for (Field entry : field.entries()) {
        Member member = members.get(entry.name());
        if (member == null) {
          unknown(entry, unknown);
        } else if (entry.present()) {
          Object value = member.shape().read(entry, unknown);
          Trees.set(
              stored,
              entry.name(),
              "".equals(value) || (Trees.zero(value) && !member.keepsZero()) ? null : value);
        }
      }
      if (field.value() == null || field.value() instanceof Map) {
        needed.forEach((name, member) -> complete(field, name, member, stored));
      }
      return stored;
    }

    /** The stored value as a field in the same place, for further checks. */
    Field checked(Field field) {
      return field.holding(read(field, Unknown.IGNORED));
    }

    /** Only looks for misspelt names, in an object that may have any others. */
    void spellCheck(Field field) {
      for (Field entry : field.entries()) {
        if (!members.containsKey(entry.name())) {
          NearMiss.nearest(entry.name(), members.keySet())
              .filter(meant -> !field.key(meant).present())
              .ifPresent(
                  meant -> entry.reject("is not a known field; did you mean " + meant + "?"));
        }
      }
    }

    private static void complete(
        Field field, String name, Member member, Map<String, Object> stored) {
      if (member.required()) {
        field.key(name).required();
      } else if (member.otherwise() != null) {
        stored.putIfAbsent(name, member.otherwise());
      }
    }

    private void unknown(Field entry, Unknown unknown) {
      String hint = NearMiss.hint(entry.name(), members.keySet());
      if (hint.isEmpty()) {
        hint = pathTo(entry.name()).map(home -> " here; did you mean " + home + "?").orElse("");
      }
      if (!hint.isEmpty()) {
        entry.reject("is not a known field" + hint);
      } else if (unknown == Unknown.REFUSED) {
        entry.reject(
            "is not a known field; the fields here are " + String.join(", ", members.keySet()));
      } else {
        entry.doubt("is not a known field, and is ignored");
      }
    }

    @Override
    Optional<String> pathTo(String name) {
      if (members.containsKey(name)) {
        return Optional.of(name);
      }
      // A short name, such as "key" or "name", is found everywhere and proves nothing.
      if (name.length() < 10) {
        return Optional.empty();
      }
      List<String> homes = new ArrayList<>();
      members.forEach(
          (key, member) ->
              member.shape().pathTo(name).ifPresent(home -> homes.add(key + "." + home)));
      return homes.stream().min(Comparator.comparingInt(String::length));
    }
  }
}
