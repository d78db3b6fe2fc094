package dev.berth.benchmarks;

import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that measures Berth on a fleet. Its result is the exit code. */
abstract class Scenario implements Callable<Integer> {
  @Mixin final Bench bench = new Bench();
}
