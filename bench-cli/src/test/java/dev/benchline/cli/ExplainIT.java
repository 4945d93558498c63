package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.benchline.compare.ab.AbComparer;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbOptions;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.explain.Evidence;
import dev.benchline.compare.explain.Explainer;
import dev.benchline.compare.explain.Explanation;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Progress;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Series;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.core.store.Store;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.measure.Pairing;
import dev.benchline.runner.measure.Runner;
import dev.benchline.runner.measure.Source;
import dev.benchline.runner.measure.Suite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The compilers are real. Only the tests of the commands wait for a verdict, and on a gross
 * slowdown.
 */
@Timeout(600)
class ExplainIT {
  private static final String AXPY =
      """
      // ==
      // random input { [4096]f32 }
      #include <string.h>
      #pragma benchline entry main = axpy(n, xs: [n]f32, out ys: [n]f32)
      #pragma benchline entry other(n, xs: [n]f32) -> f32
      float spare[4096];
      void axpy(int n, const float *restrict xs, float *restrict ys) {
        for (volatile int r = 0; r < 99; r++) for (int i = 0; i < n; i++) ys[i] += 3 * xs[i];
      }
      float other(int n, const float *xs) { return xs[n - 1]; }
      """;
  private static final String SPIN =
      """
      // ==
      // input { 200000i64 }
      #pragma benchline entry main = spin(n: i64) -> i64
      long spin(long n) {
        unsigned long x = 1;
        for (long i = 0; i < n; i++) x = x ^ (i | 1);
        return x;
      }
      """;

  @TempDir static Path store;
  @TempDir Path folder;

  private Explanation explain(
      String file, String base, String head, Variant common, String... flags) throws IOException {
    Fixtures.write(folder.resolve("base").resolve(file), base);
    Fixtures.write(folder.resolve("new").resolve(file), head);
    Pairing pairing =
        new Pairing(
            new Source(folder.resolve("base"), null),
            common,
            new Source(folder.resolve("new"), null),
            common.overlaidWith(Variant.PLAIN.withFlags(List.of(flags))),
            false);
    Runner runner = new Runner(new Store(store));
    Suite suite = new Suite(List.of(file));
    AbComparer comparer = new AbComparer(new AbOptions().measureIdentical(true), Progress.SILENT);
    AbResult result =
        runner.pair(suite, pairing, sides -> comparer.compare(new SlowerSides(sides)));

    AbResult explained =
        new Explainer(Progress.SILENT)
            .explain(result, Series::isTime, work -> runner.pair(suite, pairing, work));

    Path saved = folder.resolve("ab.json");
    AtomicFiles.write(saved, out -> AbFile.write(explained, out));
    assertThat(new AbFile().read(new InputFile(saved)).explanations())
        .isEqualTo(explained.explanations());
    assertThat(explained.comparisons()).isEqualTo(result.comparisons());
    return explained.explanations().get(Iterables.getOnlyElement(result.trails().keySet()));
  }

  private static Variant c(String compiler) {
    Fixtures.installed(compiler);
    return Variant.PLAIN.withBackend(compiler).withFlags(List.of("-O3"));
  }

  private static List<Evidence.Kind> kinds(Explanation explanation) {
    return explanation.evidence().stream().map(Evidence::kind).toList();
  }

  @ParameterizedTest
  @CsvSource({"gcc, -fno-tree-vectorize, vect", "clang, -fno-vectorize, LoopVectorizePass"})
  void aFlagThatStopsTheVectoriserShowsTheLoopAndThePass(String compiler, String flag, String pass)
      throws IOException {
    Explanation found = explain("axpy.c", AXPY, AXPY, c(compiler), flag);

    assertThat(found.summary())
        .contains(
            "of the extra time is in axpy",
            "axpy.c:8",
            "axpy is no longer vectorised",
            "first differ after pass " + pass,
            "The source is the same; the compiler changed (flags: with " + flag);
    assertThat(kinds(found))
        .startsWith(Evidence.Kind.FUNCTION)
        .contains(Evidence.Kind.CODE, Evidence.Kind.PASS);
  }

  @Test
  void anEditThatCopiesIsNotBlamedOnAPass() throws IOException {
    Explanation found =
        explain(
            "axpy.c",
            AXPY,
            AXPY.replace(
                "  for (",
                "  for (volatile int c = 0; c < 2000; c++) memcpy(spare, xs, n * 4);\n  for ("),
            c("gcc"));

    assertThat(found.summary())
        .contains("is in axpy and its calls of memcpy")
        .endsWith("The source was edited (axpy.c); the compiler is the same.");
    assertThat(kinds(found)).doesNotContain(Evidence.Kind.PASS);
  }

  @Test
  void anEditOfAnotherEntryPointLeavesOnlyLayout() throws IOException {
    Explanation found =
        explain("axpy.c", AXPY, AXPY.replace("xs[n - 1]", "xs[n - 1] / xs[0]"), c("gcc"));

    assertThat(found.summary())
        .startsWith("Nothing differs in the final code that it runs")
        .contains("layout");
  }

  @Test
  void spillsAreFoundAlthoughTheIrIsTheSame() throws IOException {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "names registers of x86-64");
    String mix =
        SPIN.replace("x = 1;", "x = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7;")
            .replace("x = x ^ (i | 1);", "x += i, b ^= x, c += b, d ^= c, e += d, f ^= e, g += f;")
            .replace("return x", "return x + b + c + d + e + f + g");

    Explanation found =
        explain(
            "mix.c",
            mix,
            mix,
            c("gcc"),
            IntStream.range(8, 16).mapToObj(number -> "-ffixed-r" + number).toArray(String[]::new));

    assertThat(found.evidence())
        .anyMatch(one -> one.text().startsWith("The inner loops of spin go to the stack"));
    assertThat(kinds(found)).doesNotContain(Evidence.Kind.PASS);
  }

  @Test
  void aCaptureThatFailsLeavesAGapAndTheRest() throws IOException {
    Path compiler =
        Fixtures.write(
            folder.resolve("gcc"),
            "#!/bin/sh\ncase \"$*\" in *-fdump*) echo no dumps >&2; exit 1;; esac\nexec gcc \"$@\"\n");
    assertThat(compiler.toFile().setExecutable(true)).isTrue();

    Explanation found =
        explain(
            "axpy.c",
            AXPY,
            AXPY,
            c("gcc").withCompiler(compiler.toString()),
            "-fno-tree-vectorize");

    assertThat(found.gaps()).singleElement().asString().contains("the IR", "no dumps");
    assertThat(found.summary()).contains("no longer vectorised");
  }

  @Test
  void anEditOfFutharkLosesAFusionWhichThePageDraws() throws IOException {
    Fixtures.installed("futhark");
    String dot =
        "-- ==\n-- random input { [64]i32 }\ndef main (xs: []i32) = i32.sum (map (* 3) xs)\n";

    Explanation found =
        explain(
            "dot.fut",
            dot,
            dot.replace("(map (* 3) xs)", "(opaque (map (* 3) xs))"),
            Variant.PLAIN);

    assertThat(found.evidence())
        .extracting(Evidence::text)
        .contains("It now runs 2 kernels where it ran 1: mul32 and reduce are no longer fused.");
    assertThat(new Cli(folder).run(0, "show ab.json --format html").stdout())
        .contains("href=\"#why-1-", "id=\"why-1-", "<figcaption");
  }

  @Test
  void aPassOfXlaThatIsOffLosesAFusion() throws IOException {
    Fixtures.installed("iree-compile");
    String chain =
        "# ==\n# random input { [512][512]f32 }\nimport jax.numpy as jnp\ndef main(x):\n    return jnp.tanh(jnp.exp(x))\n";

    Explanation found =
        explain("chain.py", chain, chain, Variant.PLAIN, "--xla_disable_hlo_passes=fusion");

    assertThat(found.evidence())
        .extracting(Evidence::text)
        .contains(
            "It now runs 2 kernels where it ran 1: exponential and tanh are no longer fused.",
            "The builds first differ after pass fusion, which the new build does not run.");
    assertThat(found.gaps()).isEmpty();
  }

  @Test
  void anEditOfAModuleOfIreeLosesAFusion() throws IOException {
    Fixtures.installed("iree-compile");
    String chain =
        "// ==\n// random input { [64]f32 }\n!t = tensor<64xf32>\nfunc.func @main(%x: !t) -> !t {\n%a = arith.mulf %x, %x : !t\n%b = arith.addf %a, %x : !t\nreturn %b : !t\n}\n";

    Explanation found =
        explain(
            "chain.mlir",
            chain,
            chain.replace(
                "%b = arith.addf %a", "%k = util.optimization_barrier %a : !t\n%b = arith.addf %k"),
            Variant.PLAIN);

    assertThat(found.evidence())
        .extracting(Evidence::text)
        .contains(
            "It now runs 2 kernels where it ran 1: arith.mulf and arith.addf are no longer fused.");
    assertThat(found.gaps()).isEmpty();
  }

  @Test
  void theSentenceIsInTheTerminalTheCommentAndTheBisection() throws IOException {
    Fixtures.installed("gcc");
    Cli cli = new Cli(folder).with("BENCHLINE_STORE", store.toString());
    Fixtures.write(folder.resolve("spin.c"), SPIN);
    String good = Fixtures.commit(folder);
    assertThat(cli.run(0, "ab spin.c --explain --format json").json().get("comparisons"))
        .allSatisfy(row -> assertThat(row.get("evidence").toString()).isEqualTo("[]"));
    Fixtures.write(folder.resolve("spin.c"), SPIN.replace("x ^ (i | 1)", "~x / (i | 1)"));

    assertThat(cli.run(1, "ab spin.c --explain --threshold 50% --save ab.json").stdout())
        .contains(" slower (", "slow instruction");
    assertThat(cli.run(0, "comment ab.json").stdout()).contains("> spin.c", "slow instruction");

    String culprit = Fixtures.commit(folder);
    JsonNode bisection =
        cli.run(0, "bisect spin.c --explain --threshold 50% --format json --good " + good).json();
    assertThat(bisection.get("culprit").asText()).isEqualTo(culprit);
    assertThat(bisection.at("/evidence/0/name").asText()).isEqualTo("spin");
  }

  @Test
  void aSlowerCompileIsTracedToThePassThatSlowedMost() throws IOException {
    Fixtures.write(folder.resolve("axpy.c"), AXPY);
    Source source = new Source(folder, null);
    Pairing pairing =
        new Pairing(source, c("clang").withFlags(List.of("-O0")), source, c("clang"), true);
    Runner runner = new Runner(new Store(store));
    Suite suite = new Suite(List.of("axpy.c"));
    AbComparer comparer = new AbComparer(new AbOptions(), Progress.SILENT);
    AbResult result =
        runner.pair(suite, pairing, sides -> comparer.compare(new SlowerSides(sides)));
    Series compileTime = new Series("axpy.c", "", "clang", "", Series.COMPILE_TIME);
    Explainer explainer = new Explainer(Progress.SILENT);
    Explainer.Staging staging = work -> runner.pair(suite, pairing, work);

    assertThat(
            explainer
                .explain(result, compileTime::equals, staging)
                .explanations()
                .get(compileTime)
                .evidence())
        .anyMatch(evidence -> evidence.text().contains("slowed most"));

    runner.cancel();
    AbResult interrupted = explainer.explain(result, staging);
    assertThat(interrupted.comparisons()).isEqualTo(result.comparisons());
    assertThat(interrupted.explanations().get(compileTime).summary())
        .isEqualTo("There is no explanation: interrupted.");
  }
}
