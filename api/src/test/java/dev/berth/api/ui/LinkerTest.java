package dev.berth.api.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinkerTest {
  @Test
  void aModuleComesOnceAndBeforeThoseThatImportIt() {
    Map<String, String> modules =
        Map.of(
            "app/main.js",
                "import { a } from '../a.js';\nimport { b } from './b.js';\nrun(a, b);\n",
            "app/b.js", "import { a } from '../a.js';\nexport async function b() {}\n",
            "a.js", "export const a = `$1`;\n");
    assertThat(Linker.link("app/main.js", modules::get))
        .containsSubsequence(
            "const a = `$1`;\nreturn {a};", "async function b() {}\nreturn {b};", "run(a, b);")
        .containsOnlyOnce("modules['a.js'] = ")
        .doesNotContain("import", "export");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "import { b } from './a.js'; | imports b, which a.js lacks",
        "import { m } from './main.js'; | imports itself",
        "import * as a from './a.js'; | cannot be linked",
        "export default 1; | cannot be linked"
      })
  void whatWouldNotRunIsRefused(String line, String message) {
    Map<String, String> modules = Map.of("main.js", line + "\n", "a.js", "export const a = 1;\n");
    assertThatThrownBy(() -> Linker.link("main.js", modules::get)).hasMessageContaining(message);
  }
}
