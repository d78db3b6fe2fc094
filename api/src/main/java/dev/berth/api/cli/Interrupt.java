package dev.berth.api.cli;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Catches one Ctrl-C while it is open; a second ends the process as usual. A shutdown hook could do
 * neither, and {@code sun.misc.Signal} is reached by reflection since naming it is a warning that
 * cannot be suppressed.
 */
final class Interrupt implements AutoCloseable {
  private volatile boolean caught;
  private volatile @Nullable Object previous;

  private Interrupt() {}

  static Interrupt catchOne() {
    Interrupt interrupt = new Interrupt();
    Runnable onSignal =
        () -> {
          interrupt.caught = true;
          interrupt.close();
        };
    try {
      var run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(onSignal);
      interrupt.previous =
          install(
              MethodHandleProxies.asInterfaceInstance(
                  Class.forName("sun.misc.SignalHandler"),
                  MethodHandles.dropArguments(run, 0, Object.class)));
    } catch (ReflectiveOperationException unsupported) {
      // As under -Xrs: Ctrl-C then just ends the process.
    }
    return interrupt;
  }

  boolean caught() {
    return caught;
  }

  @Override
  public void close() {
    Object handler = previous;
    if (handler != null) {
      try {
        install(handler);
      } catch (ReflectiveOperationException impossible) {
        throw new IllegalStateException("the same call worked before", impossible);
      }
    }
  }

  /** Gives the handler that it replaces. */
  private static Object install(Object handler) throws ReflectiveOperationException {
    Class<?> signal = Class.forName("sun.misc.Signal");
    return signal
        .getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"))
        .invoke(null, signal.getConstructor(String.class).newInstance("INT"), handler);
  }
}
