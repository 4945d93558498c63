package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A parser whose time grows with the square of a line's length would need many minutes for each of
 * these.
 */
class RepetitionTest {
  @TempDir Path folder;

  @ParameterizedTest
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "dump|== 00-input.fut_soacs ==¶f = {¶…¶}¶|_",
        "dump|// -----// IR Dump After Inliner (…¶module {¶}¶|a",
        "graph|entry(\"main\", {…}) = {¶  let {… : i32} = …¶}¶|_",
        "graph|Graph {¶…a¶}¶|` `",
        "code|== a.ptx ==¶.entry k¶…|call¶",
        "code|== a.ptx ==¶…¶|`.param .b32 `",
        "code|== a.ptx ==¶.entry k¶…; q¶|q",
        "code|== a.objdump ==¶0 <f>:¶0: jmp …¶|d",
        "graph|Graph {¶…¶}¶|`x = builder.f(a), `",
        "times|===---¶Pass execution timing report¶===---¶… --- Name ---¶|-",
        "results|{\"p\": {\"datasets\": {…\"a\": \"\"}}}|`\"a\":\"\",`",
        "entry|#pragma benchline entry f…g()¶|` `",
        "times|] HLO pass: …|`a time: 1 `",
        "times|…|`] HLO pass: a `",
        "times|Time variable¶ parser : 0.01 …¶|0",
        "config|'…' = 1¶|` `",
        "entry|#pragma benchline entry…main = f()…x¶|` `",
      })
  void aPieceThatIsRepeatedAgainAndAgainGivesAResultOrAClearError(
      String parser, String text, String piece) throws Exception {
    String input = text.replace("…", piece.repeat(300_000)).replace('¶', '\n');

    Fuzzing.check(parser, folder.resolve("benchline.toml"), input.getBytes(UTF_8));
  }
}
