package dev.benchline.compare.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.pair.Delta;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatementsTest {
  private static List<String> around(int line, String text) {
    return Statements.around(
            new Delta(Delta.Kind.EDIT, "a", 10, List.of(), text.lines().toList(), ""), line)
        .stream()
        .map(part -> part.line() + "+" + part.after().size())
        .toList();
  }

  @Test
  void blocksAreFoundByTheirBracesUpToTheFunction() {
    assertThat(
            around(
                13,
                """
        int f(int n) {
          if (n) {
            for (int i = 0; i < n; i++)
              audit(i);
          } else {
            n++;
          }
          return n;
        }
        """))
        .containsExactly("13+1", "12+2", "11+6");
  }

  @Test
  void blocksAreFoundByTheirIndentation() {
    assertThat(
            around(
                12,
                "    a = 1\n    for x in xs:\n        check(x,\n            a)\n\n    return a"))
        .containsExactly("12+2", "11+3");
  }
}
