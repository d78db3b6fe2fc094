package dev.berth.adapters.kube;

/** The control plane cannot be reached, or refuses what is needed. The message is for operators. */
public final class ControlPlaneException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int code;

  /** The code is HTTP's, or 0 where there was no answer. */
  public ControlPlaneException(int code, String message) {
    super(message);
    this.code = code;
  }

  public boolean forbidden() {
    return code == 403;
  }

  public boolean notServed() {
    return code == 404;
  }
}
