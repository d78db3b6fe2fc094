package dev.berth.api.ui;

import dev.berth.api.Cli;
import java.nio.file.Path;

/** The fleet that the tests of the views look at. Its file tells the story. */
public final class Scene {
  private static final Path FOLDER = Cli.PROJECT.resolve("api/src/test/resources/dev/berth/api/ui");

  public static final Path FLEET = FOLDER.resolve("fleet.yaml");
  public static final Path RULES = FOLDER.resolve("rules");

  /** A label, and the name of a binding. */
  public static final String MARKUP = "<script>alert(\"it's\")</script>";

  /** Why that binding is pending. */
  public static final String REASON = "<b>refused</b> </script><!-- {{script}} \"so\"";

  private Scene() {}
}
