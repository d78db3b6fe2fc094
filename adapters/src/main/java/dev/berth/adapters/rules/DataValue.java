package dev.berth.adapters.rules;

import dev.berth.adapters.rules.RuleExpressions.Operand;
import dev.berth.adapters.rules.RuleExpressions.Read;
import dev.berth.engine.rules.Data;
import dev.berth.engine.rules.RuleProblem;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * One piece of text in a data file.
 *
 * @param field empty for an entry's key or its whole value
 */
record DataValue(Data entry, String field, String text) {
  /**
   * All that an operand can stand for. Of the arms of a choice, the first that an entry has counts.
   */
  static Stream<DataValue> of(Operand operand, List<Data> data) {
    List<Read> reads = operand.reads();
    return reads.stream().noneMatch(read -> read.fact().type().equals("Data"))
        ? Stream.empty()
        : data.stream().flatMap(entry -> of(reads, entry));
  }

  private static Stream<DataValue> of(List<Read> reads, Data entry) {
    for (Read read : reads) {
      if (read.fact().covers(entry) && (read.argument().isEmpty() || entry.has(read.argument()))) {
        return texts(entry, read).stream().map(text -> new DataValue(entry, read.argument(), text));
      }
    }
    return Stream.empty();
  }

  private static Collection<String> texts(Data entry, Read read) {
    try {
      return switch (read.member()) {
        case "key" -> List.of(entry.key());
        case "text", "list" ->
            read.argument().isEmpty() ? entry.list() : entry.list(read.argument());
        case "resources" -> entry.resources(read.argument()).names();
        default -> List.of();
      };
    } catch (IllegalArgumentException malformed) {
      // The rule that reads it fails, with the same message.
      return List.of();
    }
  }

  RuleProblem problem(String message) {
    String place = entry.key() + (field.isEmpty() ? "" : "." + field);
    return new RuleProblem(entry.table() + ".data.yaml", 0, "", place + ": " + message);
  }
}
