package dev.benchline.core.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.BenchlineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;

class DamagedGraphsTest {
  private static final String FUTHARK =
      """
      entry("main", {xs: []f32}, {[]f32})
        entry_main (n_1 : i64, xs_2 : [n_1]f32) : {[n_1]f32} = {
        let {ys_3 : [n_1]f32} =
          map(n_1, {xs_2}, \\ {x_4 : f32} : {f32} ->
              let {y_5 : f32} = fmul32(x_4, x_4)
              in {y_5})
        in {ys_3}
      }
      """;

  @Property(tries = 600, seed = "1")
  void aMisplacedBracketGivesAGraphOrAClearError(
      @ForAll @IntRange(max = 200) int at,
      @ForAll @Chars({'{', '}', '(', ')', '[', ']'}) char bracket)
      throws IOException {
    Path file = Files.createTempFile("damaged", ".fut_soacs");
    try {
      assertThat(
              new GraphFiles()
                  .read(Files.writeString(file, new StringBuilder(FUTHARK).insert(at, bracket))))
          .isNotNull();
    } catch (BenchlineException refused) {
      assertThat(refused).hasMessageContaining("damaged");
    } finally {
      Files.delete(file);
    }
  }
}
