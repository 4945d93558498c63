package dev.benchline.runner.measure;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.benchline.core.Fixtures;
import dev.benchline.core.ShellWords;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.store.Store;
import dev.benchline.runner.backend.Variant;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a kernel gets, and what is said of one that does not do its work. */
class KernelChecksTest {
  /** Shared, so that the server is compiled once. */
  @TempDir static Path store;

  @TempDir Path folder;

  @BeforeEach
  void needsGcc() {
    Fixtures.installed("gcc");
  }

  private RunResult run(String cases, String code, Variant variant) throws IOException {
    Fixtures.write(
        folder.resolve("k.c"),
        "// ==\n" + cases.replaceAll("(?m)^", "// ") + "\n#pragma benchline entry main = " + code);
    return new Runner(new Store(store))
        .run(Trials.suite(folder, "k.c"), Trials.briefly().variants(List.of(variant)));
  }

  private String outcome(String cases, String code, Variant variant) throws IOException {
    return Iterables.getOnlyElement(Trials.outcomes(run(cases, code, variant)).values());
  }

  private String outcome(String cases, String code) throws IOException {
    return outcome(cases, code, Variant.PLAIN);
  }

  private String note(String cases, String code, Variant variant) throws IOException {
    return Iterables.getOnlyElement(Trials.timings(run(cases, code, variant)).values())
        .detail(Measurement.NOTE)
        .orElse("");
  }

  @Test
  void changingAnInputThatIsNotInoutFails() throws IOException {
    assertThat(
            outcome(
                "input { [3, 1] }",
                "f(n, keys: [n]i32)\nvoid f(int n, int *xs) { xs[n - 1] = 0; }"))
        .contains("keys", "inout");
  }

  @Test
  void oneLargeElementDoesNotHideWrongOnes() throws IOException {
    assertThat(
            outcome(
                "input { } output { [1e6f32, 1f32, 2f32, 3f32] }",
                "f(out ys: [4]f32)\nvoid f(float *ys) { *ys = 1e6; }"))
        .contains("3 of 4 elements differ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1|-lm|true",
        "1|-lresolv|false",
        "!access(\"fast\", 0)|-lm|false",
        "!opendir(\"fast\")|-lm|false",
        "!(&fopen)(\"fast\", \"r\")|-lm|false"
      })
  void aKernelThatMayLookAtFilesHasNoFingerprint(String value, String flag, boolean hasOne)
      throws IOException {
    RunResult result =
        run(
            "input { }",
            "f() -> i32\n#include <dirent.h>\n#include <stdio.h>\n#include <unistd.h>\nint f(void) { return "
                + value
                + "; }",
            Variant.PLAIN.withFlags(List.of(flag)));

    Measurement timing = Iterables.getOnlyElement(Trials.timings(result).values());
    assertThat(timing.median()).isPresent();
    assertThat(timing.detail(Measurement.FINGERPRINT).isPresent()).isEqualTo(hasOne);
  }

  @Test
  void randomInputsOfOneDatasetDiffer() throws IOException {
    assertThat(
            outcome(
                "random input { [9]i32 [9]i32 } output { false }",
                "f(a: []i32, b: []i32) -> bool\n_Bool f(int *a, int *b) { return *a == *b; }"))
        .isEqualTo("ok");
  }

  @Test
  void anAllNanResultIsSaidAndIsNoReference() throws IOException {
    String code = "f(out ys: [2]f32)\nvoid f(float *ys) { ys[0] = ys[1] = __builtin_nanf(\"\"); }";

    assertThat(outcome("input { } auto output", code)).startsWith("reference").contains("NaN");
    assertThat(note("input { }", code, Variant.PLAIN)).contains("NaN");
  }

  @Test
  void aCallTooShortToReadItsInputIsSaid() throws IOException {
    assertThat(
            note(
                "random input { [8000000]f32 }",
                "f(xs: []f32) -> f32\nfloat f(float *xs) { return *xs; }",
                Variant.PLAIN))
        .contains("too short");
  }

  @Test
  @Tag("long")
  void aResultThatOnlyItsOwnBuildVouchesForIsUnchecked() throws IOException {
    Fixtures.installed("futhark");
    Fixtures.write(
        folder.resolve("k.fut"), "-- ==\n-- input { 1 } auto output\nentry main (x: i32) = x");

    RunResult result =
        new Runner(new Store(store)).run(Trials.suite(folder, "k.fut"), Trials.briefly());
    assertThat(
            Iterables.getOnlyElement(Trials.timings(result).values())
                .detail(Measurement.NOTE)
                .orElseThrow())
        .contains("unchecked");
  }

  @Test
  void eachDatasetGetsAFreshProcess() throws IOException {
    String code =
        "f(x: i32) -> i32\nint f(int x) { static int first; return first = first ? first : x; }";

    assertThat(
            Trials.outcomes(
                    run("input { 1 } output { 1 }\ninput { 2 } output { 2 }", code, Variant.PLAIN))
                .values())
        .containsExactly("ok", "ok");
  }

  @Test
  void anIncludedBinaryFileIsPartOfTheBuild() throws IOException {
    String code =
        """
        f() -> i32
        __asm__(".section .rodata\\nblob: .incbin \\"k.bin\\"\\n.text");
        extern const char blob[];
        int f(void) { return *blob - '0'; }
        """;

    Fixtures.write(folder.resolve("k.bin"), "1");
    assertThat(outcome("input { } output { 1 }", code)).isEqualTo("ok");
    Fixtures.write(folder.resolve("k.bin"), "2");
    assertThat(outcome("input { } output { 1 }", code)).contains("got 2i32");
  }

  @Test
  void theCompilerBehindAScriptIsPartOfTheBuild() throws IOException {
    Path behind = folder.resolve("behind");
    Variant wrapped =
        Variant.PLAIN.withCompiler(
            Fixtures.write(folder.resolve("cc"), "#!/bin/sh\nexec " + behind + " \"$@\"")
                .toString());
    String code = "f() -> i32\nint f(void) { return N; }";

    Fixtures.write(behind, "#!/bin/sh\nexec gcc -DN=1 \"$@\"");
    assertThat(outcome("input { } output { 1 }", code, wrapped)).isEqualTo("ok");
    Fixtures.write(behind, "#!/bin/sh\nexec gcc -DN=2 \"$@\"");
    assertThat(outcome("input { } output { 1 }", code, wrapped)).contains("got 2i32");
  }

  @ParameterizedTest
  @CsvSource({
    "clang, -mllvm -inline-threshold=500 -Xclang -fno-pch-timestamp -D N=1",
    "tcc, -D N=1",
    "tcc, -D N=1 -D__asm__=notUnderstood"
  })
  void aCompilerGetsItsFlagsWholeAndNoneOfAnothers(String compiler, String flags)
      throws IOException {
    Fixtures.installed(compiler);

    assertThat(
            outcome(
                "input { } auto output",
                "f() -> i32\nint f(void) { return N; }",
                Variant.PLAIN.withCompiler(compiler).withFlags(ShellWords.split(flags))))
        .isEqualTo("ok");
  }
}
