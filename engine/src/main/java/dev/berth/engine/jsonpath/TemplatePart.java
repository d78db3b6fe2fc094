package dev.berth.engine.jsonpath;

import java.util.List;

/** A part of a template. */
sealed interface TemplatePart {
  record Verbatim(String text) implements TemplatePart {}

  record Query(List<PathSegment> path) implements TemplatePart {}

  record Range(List<PathSegment> path, List<TemplatePart> body) implements TemplatePart {}
}
