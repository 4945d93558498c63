package dev.benchline.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class WordsTest {
  @Property(seed = "1")
  void quotedWordsSplitBackToThemselves(
      @ForAll @Size(max = 4) List<@StringLength(max = 8) String> words) {
    assertThat(ShellWords.split(ShellWords.join(words))).isEqualTo(words);
  }

  @Test
  void aRealShellReadsQuotedWordsAsText() throws IOException {
    List<String> words = List.of("a b", "$(false)", "it's", "*", "", "#0 (\"1i32\")");

    assertThat(
            Fixtures.run(Fixtures.CHECKOUT, "sh", "-c", "printf '<%s>' " + ShellWords.join(words)))
        .isEqualTo("<a b><$(false)><it's><*><><#0 (\"1i32\")>");
  }

  @Property(seed = "1")
  void aGlobAgreesWithItsRegularExpression(
      @ForAll("patterns") String pattern, @ForAll("patterns") String name) {
    String regex = pattern.replace("[", "\\[").replace("?", ".").replace("*", ".*");

    assertThat(new Glob(pattern).matches(name)).isEqualTo(name.matches(regex));
  }

  @Provide
  Arbitrary<String> patterns() {
    return Arbitraries.strings().withChars("a[/*?").ofMaxLength(5);
  }
}
