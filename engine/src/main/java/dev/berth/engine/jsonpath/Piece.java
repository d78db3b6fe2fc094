package dev.berth.engine.jsonpath;

import java.util.List;

/** A part of a template. */
sealed interface Piece {
  record Verbatim(String text) implements Piece {}

  record Query(List<Step> path) implements Piece {}

  record Range(List<Step> path, List<Piece> body) implements Piece {}
}
