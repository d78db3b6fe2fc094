package dev.berth.api.cli;

import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The fenced blocks of a page under docs/. */
public final class Markdown {
  private static final Pattern FENCE = Pattern.compile("(?ms)^```(\\w*)\\n(.*?)^```$");

  /** A block, with the prose between it and the one before. */
  public record Block(String prose, String language, String text) {}

  private Markdown() {}

  static String page(String name) throws IOException {
    return Files.readString(Cli.PROJECT.resolve("docs").resolve(name)).replace("\r\n", "\n");
  }

  public static List<Block> blocks(String name) throws IOException {
    String page = page(name);
    List<Block> blocks = new ArrayList<>();
    int end = 0;
    for (Matcher fence = FENCE.matcher(page); fence.find(); end = fence.end()) {
      blocks.add(new Block(page.substring(end, fence.start()), fence.group(1), fence.group(2)));
    }
    return blocks;
  }
}
