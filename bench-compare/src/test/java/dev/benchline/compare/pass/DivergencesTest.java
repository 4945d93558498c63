package dev.benchline.compare.pass;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.benchline.core.Fixtures;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.pass.IrDumps;
import dev.benchline.core.pass.PassFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DivergencesTest {
  @TempDir static Path dumps;
  @TempDir Path folder;

  private static Path dump(String compiler, String name) throws IOException {
    return PassFixtures.unpacked("dumps/" + compiler, dumps).resolve(name);
  }

  private static Divergences compare(Path base, Path head) {
    return Divergences.of(new IrDumps().read(base), new IrDumps().read(head));
  }

  private static List<String> blames(Divergences divergences) {
    return divergences.all().stream()
        .map(one -> one.function() + "=" + one.pass() + (one.lasting() ? "" : "(transient)"))
        .sorted()
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "llvm22, base.log, again.log,",
    "llvm22, base.log, debug.log,",
    "llvm22, base.log, named.log,",
    "llvm14, base.log, debug.log,",
    "llvm14, base.log, named.log,",
    "llvm14, base.log, no-vectorize.log, saxpy=LoopVectorizePass sumsq=LoopVectorizePass",
    "llvm22, base.log, no-vectorize.log, saxpy=LoopVectorizePass sumsq=LoopVectorizePass",
    "llvm14, base.after-all.log, no-vectorize.after-all.log, saxpy=LoopVectorizePass sumsq=LoopVectorizePass",
    "llvm22, base.after-all.log, no-vectorize.after-all.log, saxpy=LoopVectorizePass sumsq=LoopVectorizePass",
    "llvm14, base.log, no-unroll.log, saxpy=LoopVectorizePass sumsq=LoopVectorizePass",
    "llvm22, base.log, no-unroll.log, saxpy=LoopVectorizePass sumsq=LoopVectorizePass",
    "llvm22, sum4.log, sum4-no-unroll.log, sum4=LoopFullUnrollPass",
    "llvm22, sum4.after-all.log, sum4-no-unroll.after-all.log, sum4=LoopFullUnrollPass",
    "llvm22, base.module-scope.log, base.module-scope.log,",
    "xla, base, again,",
    "xla, base, renamed,",
    "xla, base, every-pass,",
    "xla, base, no-fusion, jit_mlp=fusion",
    "xla, every-pass, no-fusion, jit_mlp=fusion",
    "xla, base, no-algsimp, jit_mlp=algsimp",
    "mlir, base.log, debuginfo.log,",
    "mlir, base.log, threaded.log,",
    "mlir, base.log, base.mlir16.log,",
    "mlir, base.log, module-scope.log,",
    "mlir, base.log, tree-dir,",
    "mlir, base.log, no-licm.log, sumsq=loop-invariant-code-motion",
    "gcc, base, debug,",
    "gcc, base, no-vectorize, saxpy=vect sumsq=vect",
    "futhark, base, newer,",
    "futhark, base, no-fusion, program=fuse-soacs"
  })
  void thePassThatWasChangedIsBlamedEitherWayRound(
      String compiler, String base, String head, @Nullable String expected) throws IOException {
    List<String> wanted = expected == null ? List.of() : Splitter.on(' ').splitToList(expected);
    Divergences found = compare(dump(compiler, base), dump(compiler, head));

    assertThat(blames(found)).isEqualTo(wanted);
    assertThat(found.warnings()).isEmpty();
    assertThat(found.diffs(5).values()).noneMatch(TextDiff::isEmpty);
    assertThat(blames(compare(dump(compiler, head), dump(compiler, base)))).isEqualTo(wanted);
  }

  @Test
  void aLogOfChangesAloneHasItsEightDumps() throws IOException {
    assertThat(new IrDumps().read(dump("mlir", "after-change.log")).passes()).hasSize(8);
    assertThat(new IrDumps().read(dump("mlir", "tree-dir")).passes()).hasSize(17);
  }

  @Test
  void inputsThatDifferBlameNoPass() throws IOException {
    Path edited =
        Fixtures.write(
            folder.resolve("edited.log"),
            Files.readString(dump("llvm14", "base.log")).replace("fmuladd", "fma"));

    assertThat(blames(compare(dump("llvm14", "base.log"), edited))).containsExactly("saxpy=null");
  }

  @Test
  void differentCompilersAndFlagsAreNamed() throws IOException {
    assertThat(compare(dump("llvm14", "base.log"), dump("llvm22", "base.log")).differences())
        .anyMatch(fact -> fact.base().contains("14.0.6") && fact.head().contains("22.1.8"));
    assertThat(compare(dump("xla", "base"), dump("xla", "no-fusion")).differences())
        .contains(new Divergences.Difference("xla_disable_hlo_passes", "", "\"fusion\""));
    assertThatThrownBy(
            () -> compare(dump("llvm14", "base.log"), dump("llvm14", "base.after-all.log")))
        .hasMessageContaining("use the same flags");
    assertThatThrownBy(() -> compare(dump("llvm14", "base.log"), dump("gcc", "base")))
        .hasMessageContaining("only within one compiler");
  }

  @Test
  void strictlyDebugInformationIsADifference() throws IOException {
    IrDumps dumps = new IrDumps();

    assertThat(
            Divergences.of(
                    dumps.read(dump("llvm22", "base.log")),
                    dumps.read(dump("llvm22", "debug.log")),
                    true)
                .all())
        .isNotEmpty();
    assertThat(
            Divergences.of(
                    dumps.read(dump("llvm22", "base.log")),
                    dumps.read(dump("llvm22", "again.log")),
                    true)
                .all())
        .isEmpty();
  }

  private Path mlir(String name, String... passesAndBodies) throws IOException {
    return Fixtures.write(
        folder.resolve(name),
        Lists.partition(List.of(passesAndBodies), 2).stream()
            .map(
                step ->
                    "// -----// IR Dump After P (%s) //----- //\nfunc.func @f() {\n  %s\n}\n\n"
                        .formatted(step.get(0), step.get(1)))
            .collect(joining()));
  }

  @Test
  void buildsThatMeetAgainPartOnlyForAWhile() throws IOException {
    assertThat(
            blames(
                compare(
                    mlir("a", "first", "x", "early", "y", "late", "z"),
                    mlir("b", "first", "x", "early", "x", "late", "z"))))
        .containsExactly("f=early(transient)");
  }

  @Test
  void anEarlierIdleRunOfAPassDoesNotTakeTheBlame() throws IOException {
    assertThat(
            blames(
                compare(
                    mlir("a", "first", "x", "cse", "x", "fuse", "y", "cse", "y"),
                    mlir("b", "first", "x", "cse", "x", "cse", "z"))))
        .containsExactly("f=fuse");
  }

  @ParameterizedTest
  @CsvSource({
    "llvm14, base.log, 100",
    "llvm22, sum4.log, 25",
    "llvm22, sum4.after-all.log, 10",
    "mlir, base.log, 85"
  })
  void aLogCutAnywhereIsReportedAndIsNoDivergence(
      String compiler, String name, int percentBeforeBackEnd) throws IOException {
    Path whole = dump(compiler, name);
    String text = Files.readString(whole);
    int end = text.length() / 100 * percentBeforeBackEnd;
    for (int length = Math.max(end / 5, 6000); length < end; length += end / 23) {
      for (int cutAt :
          new int[] {
            length,
            text.lastIndexOf('\n', length) + 1,
            text.lastIndexOf('\n', text.lastIndexOf("IR Dump", length)) + 1
          }) {
        Divergences found =
            compare(whole, Fixtures.write(folder.resolve("cut.log"), text.substring(0, cutAt)));

        assertThat(found.all()).as("cut at %s", cutAt).isEmpty();
        assertThat(found.warnings())
            .as("cut at %s", cutAt)
            .anyMatch(warning -> warning.contains("cut short"));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"xla, .0012.", "gcc, .130t.", "futhark, 06-"})
  void aFolderCutShortIsReportedAndIsNoDivergence(String compiler, String last) throws IOException {
    for (Path file : InputPaths.inFolder(dump(compiler, "base"))) {
      String text = Files.readString(file);
      boolean isLast = file.getFileName().toString().contains(last);
      Files.writeString(
          folder.resolve(file.getFileName()),
          isLast ? text.substring(0, text.length() - 20) : text);
      if (isLast) {
        break;
      }
    }
    Divergences found = compare(folder, dump(compiler, "base"));

    assertThat(found.all()).isEmpty();
    assertThat(found.warnings()).anyMatch(warning -> warning.contains("cut short"));
  }

  @Test
  void nothingFoundAndUnreadableAreToldApartAndBothGiveTheFlags() throws IOException {
    assertThatThrownBy(() -> new IrDumps().read(folder))
        .hasMessageContainingAll("no dumps found", "-print-changed");
    Path broken =
        Fixtures.write(folder.resolve("log"), "*** IR Dump At Start ***\ndefine void @f() {\n");
    assertThatThrownBy(() -> new IrDumps().read(broken))
        .hasMessageContainingAll("found but unreadable", "-print-changed");
  }

  @Test
  void showCountsTheLinesThatEachPassChanged() throws IOException {
    List<PassEffects.Step> steps =
        PassEffects.of(new IrDumps().read(dump("mlir", "debuginfo.log")), false)
            .functions()
            .get("sumsq");

    assertThat(steps)
        .filteredOn(step -> step.pass().equals("cse"))
        .singleElement()
        .satisfies(
            step -> {
              assertThat(step.diff().removed() - step.diff().added()).isEqualTo(1);
              assertThat(step.diff().unified(50)).contains("affine.load").doesNotContain("loc(");
              assertThat(step.exactDiff().unified(50)).contains("loc(");
            });
  }

  @Property(tries = 300, seed = "8")
  void aDiffHoldsBothTextsInOrder(
      @ForAll List<@IntRange(max = 4) Integer> base,
      @ForAll List<@IntRange(max = 4) Integer> head) {
    TextDiff diff =
        TextDiff.of(
            Lists.transform(base, String::valueOf),
            Lists.transform(head, String::valueOf),
            line -> line);

    assertThat(
            diff.rows().stream()
                .map(TextDiff.Row::base)
                .filter(Objects::nonNull)
                .map(Integer::valueOf))
        .isEqualTo(base);
    assertThat(
            diff.rows().stream()
                .map(TextDiff.Row::head)
                .filter(Objects::nonNull)
                .map(Integer::valueOf))
        .isEqualTo(head);
    assertThat(diff.rows())
        .filteredOn(TextDiff.Row::same)
        .allMatch(row -> row.base().equals(row.head()));
  }
}
