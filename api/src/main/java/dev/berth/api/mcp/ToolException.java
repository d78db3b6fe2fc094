package dev.berth.api.mcp;

/** Why a tool has no answer, in words for its caller. */
final class ToolException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ToolException(String why) {
    super(why, null, false, false);
  }
}
