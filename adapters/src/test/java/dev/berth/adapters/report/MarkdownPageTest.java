package dev.berth.adapters.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.report.Page.Cell;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class MarkdownPageTest {
  @Test
  void linesBecomeAHeadingParagraphsAndListsAndUsersTextStaysText() {
    Page page = new MarkdownPage(false, List.of());
    page.line("2 moves.");
    page.table(
        List.of("NAME", "UNUSED", "WHY"),
        List.of(List.of(Cell.of("a|b"), Cell.of(""), Cell.of("<img> @ops\n[x](http://y) #7"))));
    page.line("1. not a list");
    page.line("  cause");
    page.line("      - www.example.com");

    assertThat(page.toString())
        .isEqualTo(
            """
            ### 2 moves.

            | NAME | WHY |
            |---|---|
            | a\\|b | \\<img\\> @&#8203;ops\\\\u000a\\[x\\](http\\://y) \\#&#8203;7 |

            1\\. not a list

            - cause
              - \\- www&#8203;.example.com
            """);
  }

  @Test
  void aLongPageFitsACommentAndSaysThatItWasCutUnlessAllIsAskedFor() {
    List<List<Cell>> rows = Collections.nCopies(200, List.of(Cell.of("*".repeat(5_000))));
    Page bounded = new MarkdownPage(false, List.of("Input: <a>", "Rules: " + "b".repeat(5_000)));
    Page whole = new MarkdownPage(true, List.of());
    bounded.table(List.of("WHY"), rows);
    whole.table(List.of("WHY"), rows);

    assertThat(bounded.toString())
        .hasSizeLessThanOrEqualTo(60_000)
        .contains("... |\n\n_Cut short", "\n\n<sub>Input: \\<a\\><br>Rules: bbb")
        .endsWith("b...</sub>\n");
    assertThat(whole.toString()).hasSizeGreaterThan(2_000_000).doesNotContain("Cut short");
  }
}
