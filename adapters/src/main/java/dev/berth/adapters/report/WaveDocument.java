package dev.berth.adapters.report;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.List;
import java.util.Map;

/** Moves that may run together. Saved plans hold these too. */
public record WaveDocument(List<MoveDocument> moves) {
  record MoveDocument(
      @JsonUnwrapped BindingName binding,
      List<ShareDocument> from,
      List<ShareDocument> to,
      boolean dip,
      boolean restarts,
      String reason,
      @OmitEmpty Map<String, String> state) {}

  public static List<WaveDocument> of(List<Wave> waves) {
    return mapped(waves, wave -> new WaveDocument(mapped(wave.moves(), WaveDocument::move)));
  }

  private static MoveDocument move(Move move) {
    return new MoveDocument(
        BindingName.of(move.workload()),
        ShareDocument.of(move.from()),
        ShareDocument.of(move.to()),
        move.dip(),
        move.restarts(),
        move.reason(),
        move.state());
  }
}
