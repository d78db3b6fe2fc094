package dev.berth.adapters.apply;

import dev.berth.engine.waves.Wave;
import java.util.List;

/** Where the waves of a {@link Rollout} are carried out. */
public interface WaveTarget {
  /**
   * Does what is left of a wave, or nothing if it has to wait. It can be repeated.
   *
   * @param number of the wave, from 1
   * @return what the wave waits for; empty once it is done
   * @throws HaltException if waiting would not help
   */
  List<String> carryOut(int number, Wave wave);
}
