package dev.berth.api.overview;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The words of a search. A text matches if it has all of them, in any case. */
final class SearchTerms {
  private static final Pattern SPACE = Pattern.compile("\\s+");

  private final List<String> words;

  SearchTerms(String search) {
    words =
        SPACE
            .splitAsStream(search.toLowerCase(Locale.ROOT))
            .filter(word -> !word.isEmpty())
            .distinct()
            .toList();
  }

  boolean areIn(Object name, String kind) {
    return words.isEmpty()
        || words.stream().allMatch((name + " " + kind).toLowerCase(Locale.ROOT)::contains);
  }
}
