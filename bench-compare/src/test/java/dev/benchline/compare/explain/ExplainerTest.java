package dev.benchline.compare.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.inject.TypeLiteral;
import com.google.inject.multibindings.MapBinder;
import dev.benchline.compare.verdict.Change;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.GraphFiles;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.pass.PassFixtures;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.suite.SourceText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On captures that real compilers wrote. */
class ExplainerTest {
  private static final Comparison SLOWER =
      new Comparison(
          Fixtures.timing("a", 100),
          Fixtures.timing("a", 200),
          Verdict.REGRESSED,
          true,
          new Change(2, 1.9, 2.1),
          "1%",
          List.of());

  @TempDir Path folder;

  private record Stored(CompilerCapture files, String flags) implements SideInspector {
    @Override
    public SideInspector.Setup setup() {
      return new SideInspector.Setup(
          "main", Map.of(), "", Map.of(SideInspector.Setup.FLAGS, flags), Map.of());
    }

    @Override
    public List<Profile> profiles() {
      return List.of();
    }

    @Override
    public Optional<CompilerCapture> capture(CompilerCapture.Part part) {
      return Optional.of(files).filter(capture -> capture.has(part));
    }
  }

  private Stored side(String name, CompilerCapture.Part part, Path file) throws IOException {
    CompilerCapture capture =
        new CompilerCapture(folder.resolve(name), "a", "c", "", Map.of(), List.of());
    Files.copy(file, Files.createDirectories(capture.folderOf(part)).resolve(file.getFileName()));
    capture.writeManifest();
    return new Stored(capture, name);
  }

  private Explanation explain(
      CompilerCapture.Part part, Path base, Path head, com.google.inject.Module... plugins)
      throws IOException {
    Comparisons all =
        new Comparisons(
            new Side("base", Fixtures.runOf("base")),
            new Side("new", Fixtures.runOf("new")),
            List.of(SLOWER),
            false,
            List.of());
    SideInspector.Both sides =
        new SideInspector.Both(side("before", part, base), side("after", part, head));
    return new Investigation(
            sides, List::of, SLOWER.series(), all, Extensions.all(List.of(plugins)))
        .explain(SLOWER);
  }

  private Explanation explainFusion(com.google.inject.Module... plugins) throws IOException {
    return explain(
        CompilerCapture.Part.GRAPH,
        PassFixtures.FOLDER.resolve("hlo/mlp.hlo.txt"),
        PassFixtures.FOLDER.resolve("hlo/mlp-no-fusion.hlo.txt"),
        plugins);
  }

  private static com.google.inject.Module finder(EvidenceFinder finder) {
    return binder ->
        MapBinder.newMapBinder(binder, String.class, EvidenceFinder.class)
            .addBinding("the weather")
            .toInstance(finder);
  }

  @Test
  void aLostFusionLeads() throws IOException {
    Explanation explanation = explainFusion();

    assertThat(explanation.evidence().get(0).kind()).isEqualTo(Evidence.Kind.FUSION);
    assertThat(explanation.gaps()).isEmpty();
  }

  @Test
  void thePassAtWhichTheBuildsPartIsNamed() throws IOException {
    Path logs = PassFixtures.unpacked("dumps/llvm14", folder);

    Explanation explanation =
        explain(
            CompilerCapture.Part.IR, logs.resolve("base.log"), logs.resolve("no-vectorize.log"));

    assertThat(explanation.evidence())
        .filteredOn(one -> one.kind() == Evidence.Kind.PASS)
        .first()
        .extracting(Evidence::name)
        .isEqualTo("LoopVectorizePass");
  }

  @Test
  void theFindingOfAPlugInIsRankedAmongTheOthers() throws IOException {
    Explanation explanation =
        explainFusion(
            finder(
                regression ->
                    List.of(
                        new Finding(
                                Finding.Rank.PART_OF_FIGURE,
                                Evidence.Kind.KERNEL,
                                "rain",
                                "It rained.")
                            .withShare(0.9))));

    assertThat(explanation.summary()).startsWith("It rained.");
    assertThat(explanation.evidence()).extracting(Evidence::kind).contains(Evidence.Kind.FUSION);
  }

  @Test
  void aFinderThatFailsLeavesAGapAndTheOtherEvidence() throws IOException {
    Explanation explanation =
        explainFusion(
            finder(
                regression -> {
                  throw new BenchlineException("no forecast");
                }));

    assertThat(explanation.gaps()).containsExactly("the weather (no forecast)");
    assertThat(explanation.evidence().get(0).kind()).isEqualTo(Evidence.Kind.FUSION);
  }

  @Test
  void theReaderOfAPlugInReadsTheCaptures() throws IOException {
    Format<Graph> pointer =
        new Format<>() {
          @Override
          public boolean recognises(InputFile file) {
            return file.path().toString().endsWith(".pointer");
          }

          @Override
          public Graph read(InputFile file) {
            return new GraphFiles().read(PassFixtures.FOLDER.resolve(SourceText.read(file.path())));
          }
        };

    Explanation explanation =
        explain(
            CompilerCapture.Part.GRAPH,
            Fixtures.write(folder.resolve("base.pointer"), "hlo/mlp.hlo.txt"),
            Fixtures.write(folder.resolve("new.pointer"), "hlo/mlp-no-fusion.hlo.txt"),
            binder ->
                Extensions.bind(
                    binder, new TypeLiteral<Format<Graph>>() {}, Map.of("pointer", pointer)));

    assertThat(explanation.evidence().get(0).kind()).isEqualTo(Evidence.Kind.FUSION);
  }
}
