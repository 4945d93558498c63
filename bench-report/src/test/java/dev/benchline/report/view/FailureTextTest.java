package dev.benchline.report.view;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailureTextTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "/home/me/p/.benchline/worktrees/0a1b2c3d/base/",
        ".benchline/cache/trees/1/tree/",
        "/tmp/benchline-18e82162-f502-4ab2-af4e-ecdd81770344/tree/"
      })
  void theCompilersErrorLeadsWithoutAScratchPath(String scratch) {
    assertThat(
            FailureText.of(
                "In file included from entries.c:2:\n" + scratch + "src/a.c:3:1: error: no\n"))
        .startsWith("src/a.c:3:1: error: no\n")
        .contains("In file included")
        .doesNotContain("benchline");
  }

  @Test
  void aMessageThatLeadsWithItsErrorStaysAsItIs() {
    assertThat(FailureText.of("error[E0425]: no value\n --> a.rs"))
        .isEqualTo("error[E0425]: no value\n --> a.rs");
  }
}
