package dev.berth.adapters.report;

import java.util.AbstractList;
import java.util.List;
import java.util.function.Function;

/** Lists for documents, so that a large plan is never held twice. */
public final class ListViews {
  private ListViews() {}

  /** A view that converts each item as it is read. */
  public static <T, R> List<R> mapped(List<T> items, Function<? super T, R> convert) {
    return new AbstractList<>() {
      @Override
      public R get(int index) {
        return convert.apply(items.get(index));
      }

      @Override
      public int size() {
        return items.size();
      }
    };
  }
}
