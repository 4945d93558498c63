package dev.benchline.runner.backend.cfamily;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Iterables;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.futhark.FutharkCompiler;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntryPointTest {
  private static EntryPoint parse(String declaration) throws BenchmarkFailure {
    return Iterables.getOnlyElement(
        EntryPoint.parseAll("k.cu", "\r\n#pragma benchline " + declaration));
  }

  @Test
  void aLaunchATemplateAndAContinuedLineAreUnderstood() throws BenchmarkFailure {
    EntryPoint entry =
        parse(
            "entry scale<float><<<f(n, 2), 256>>>(min(n, 3), k: f32, \\\r\n inout xs: [n][ ]f32, tmp t: [n * 2]u8) -> i32; // why");

    assertThat(entry.name()).isEqualTo("scale");
    assertThat(entry.callee()).isEqualTo("scale<float><<<f(n, 2), 256>>>");
    assertThat(entry.arguments())
        .map(EntryPoint.Argument::expression)
        .containsExactly("min(n, 3)", "k", "xs", "t");
    assertThat(entry.parameters())
        .map(parameter -> parameter.role() + " " + parameter.sizes())
        .containsExactly("RETURN []", "IN []", "INOUT [n, ]", "TMP [n * 2]");
  }

  @Test
  void launchSizesMayHoldParentheses() throws BenchmarkFailure {
    EntryPoint entry =
        parse("entry main = k(out c: [4]i32) global((n + 7) / 8 * 8, (m)) local(8, 1)");

    assertThat(entry.global()).containsExactly("(n + 7) / 8 * 8", "(m)");
    assertThat(entry.local()).containsExactly("8", "1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "entry f|write it as in",
        "entry f(x: float)|not one of the types",
        "entry f(out x: []f32)|must be given",
        "entry f(output x: f32)|not one of in, out",
        "entry f(a,,b)|is empty"
      })
  void aBadDeclarationIsReportedWithItsLine(String declaration, String problem) {
    assertThatThrownBy(() -> parse(declaration))
        .hasMessageStartingWith("k.cu:2: ")
        .hasMessageContaining(problem);
  }

  @Property(seed = "1", tries = 1000)
  void anyTextGivesCodeOrAClearError(@ForAll("almostDeclarations") String text) {
    Throwable problem =
        catchThrowable(
            () -> EntryCode.of("k.c", List.of(parse("entry " + text)), EntryCode.Target.HOST));

    assertThat(problem == null || problem instanceof BenchmarkFailure).as("%s", problem).isTrue();
  }

  @Provide
  Arbitrary<String> almostDeclarations() {
    return Arbitraries.of(
            "f(",
            ")",
            "(",
            ",",
            "x: ",
            "[n]",
            "[",
            "f32",
            "out ",
            "-> ",
            "main = ",
            " global(",
            "%")
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @Test
  void futharksLogNamesTheDeviceInUse() {
    assertThat(
            FutharkCompiler.deviceInLog(
                "Device #0: name=\"A\"\nDevice #1: name=\"B\", compute capability=9.0\nUsing device #1\n"))
        .isEqualTo("B");
  }
}
