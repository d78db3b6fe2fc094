package dev.berth.benchmarks.micro;

import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.benchmarks.fleet.PlantedFleet;
import dev.berth.benchmarks.fleet.Recipe;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A generated fleet in memory, with the built-in rules. */
record Planted(Fleet fleet, RuleBook rules) {
  static Planted named(String recipe) throws IOException {
    Path file = Files.createTempFile("fleet", ".json");
    try {
      new PlantedFleet(Recipe.named(recipe), 1).write(file);
      RuleBook rules = RuleLoader.load(List.of(), List.of());
      return new Planted(SnapshotReader.read(List.of(Source.of(file)), () -> rules).fleet(), rules);
    } finally {
      Files.delete(file);
    }
  }
}
