package dev.benchline.runner.backend;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.ShellWords;
import dev.benchline.runner.backend.cfamily.CFlags;
import dev.benchline.runner.backend.jax.XlaFlags;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlagsTest {
  private static final ImmutableList<String> NEEDED =
      ImmutableList.of(
          "-D N=1",
          "-I -O3",
          "-arch sm_80",
          "-ccbin /opt/g++",
          "-Xclang -ast-dump",
          "-std=c11",
          "-fopenmp");
  private static final ImmutableList<String> OPTIMISING =
      ImmutableList.of(
          "-O3",
          "-ffast-math",
          "-mllvm -inline-threshold=500",
          "-Xptxas -O3",
          "-Xclang -fno-inline");

  @Provide
  Arbitrary<List<String>> options() {
    return Arbitraries.of(ImmutableList.<String>builder().addAll(NEEDED).addAll(OPTIMISING).build())
        .list();
  }

  private static List<String> words(List<String> options) {
    return ShellWords.split(String.join(" ", options));
  }

  @Property(seed = "1")
  void anOptionIsKeptOrDroppedWholeAndInOrder(@ForAll("options") List<String> options) {
    assertThat(CFlags.withoutOptimisation(words(options)))
        .isEqualTo(words(options.stream().filter(NEEDED::contains).toList()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      --x=jit_.* --y=1 | --a --x=jit_.* --y=1
      '--x=a b' --y    | --a --x="a b" --y
      --x 3 --y        | --a --x=3 --y
      """)
  void xlaGetsQuotesOnlyRoundAValueThatNeedsThem(String typed, String variable) {
    assertThat(XlaFlags.append("--a", ShellWords.split(typed))).isEqualTo(variable);
  }
}
