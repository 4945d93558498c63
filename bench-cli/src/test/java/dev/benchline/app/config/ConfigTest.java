package dev.benchline.app.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.runner.revision.CompilerRecipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
  @TempDir Path folder;

  private Config read(String text) throws IOException {
    return Config.read(Fixtures.write(folder.resolve("benchline.toml"), text));
  }

  @Test
  void theDocumentedExampleIsValid() throws IOException {
    String page = Files.readString(Fixtures.CHECKOUT.resolve("docs/configuration.md"));

    Config config = read(page.replaceFirst("(?s).*?```toml\n(.*?)```.*", "$1"));

    assertThat(config.variants().get("gpu").compiler())
        .isEqualTo(folder.resolve("tools/futhark").toString());
    assertThat(config.recipe().cacheBytes()).isEqualTo(CompilerRecipe.DEFAULT_CACHE_BYTES);
  }

  @Test
  void aFileSavedOnWindowsReadsTheSame() throws IOException {
    String text = "paths = 'suite'\n\n[[thresholds]]\nbenchmark = 'a*'\nthreshold = '2%'\n";

    assertThat(read("\uFEFF" + text.replace("\n", "\r\n"))).isEqualTo(read(text));
    assertThat(read(text).thresholds()).singleElement().hasToString("2% for time of a*");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "machine = 'a';Paths = []|:2: unknown key \"Paths\"; did you mean \"paths\"?",
        "[[thresholds]];threshold = '1%';[[thresholds]];threshold = 'much'|:4: \"much\" is not a threshold",
        "[[tolerances]];benchmark = 'a'|:1: [tolerances] needs the key \"tolerance\"",
        "renames = 3|:1: \"renames\" must be a table",
        ";machine = box|:2:"
      })
  void aMistakeIsReportedWithItsLine(String lines, String problem) {
    assertThatThrownBy(() -> read(lines.replace(';', '\n')))
        .isInstanceOf(BenchlineException.class)
        .hasMessageContaining("benchline.toml" + problem);
  }
}
