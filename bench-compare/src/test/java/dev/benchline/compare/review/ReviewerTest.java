package dev.benchline.compare.review;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.verdict.Change;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.compare.verdict.Speedups;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Unit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReviewerTest {
  private static final String HEAD = "1a".repeat(20);
  private static final String MERGE = "3c".repeat(20);
  private static final Run BASE =
      Fixtures.runOf("2b".repeat(20), Fixtures.timing("a", 100), Fixtures.timing("b", 100));

  @TempDir Path folder;

  private static Review review(PullRequest pullRequest, List<AbResult> paired, Run... runs) {
    ReviewInputs inputs =
        new ReviewInputs(
            Lists.transform(paired, result -> new ReviewInputs.Named<>(result.id(), result)),
            Stream.of(runs).map(run -> new ReviewInputs.Named<>("run.json", run)).toList());
    return new Reviewer(
            head -> new Comparer().compare(new Side("base", BASE), head),
            new VariantTags(List.of("O2", "O3")))
        .review(new Topic("T", "k"), pullRequest, inputs);
  }

  @Test
  void aMetricThatTheBaseLacksIsListed() {
    Review review =
        review(
            PullRequest.UNKNOWN,
            List.of(),
            BASE.toBuilder().add(Fixtures.figure("a", "size", Unit.BYTES, 9)).build());

    assertThat(review.essentials())
        .last()
        .returns(Verdict.ADDED, Comparison::verdict)
        .returns(Unit.BYTES, Comparison::unit);
  }

  private static AbResult paired(String id, String benchmark) {
    return paired(id, benchmark, new Change(1, 0.999, 1.001));
  }

  private static AbResult paired(String id, String benchmark, Change change) {
    Comparison row =
        new Comparison(
            Fixtures.timing(benchmark, 100),
            Fixtures.timing(benchmark, 100),
            Verdict.UNCHANGED,
            true,
            change,
            "1%",
            List.of());
    return new AbResult(
        id,
        new Comparisons(
            new Side("main", BASE),
            new Side("tree", Fixtures.runOf(HEAD)),
            List.of(row),
            false,
            List.of()),
        Map.of());
  }

  @Test
  void aFileMustBeOfTheCommitOrOfItsMerge() {
    Run merged = Fixtures.runOf(MERGE, Fixtures.timing("a", 1));

    assertThat(
            review(
                    new PullRequest(7, HEAD.substring(0, 8), MERGE, ""),
                    List.of(paired("x", "b")),
                    merged)
                .bases())
        .containsExactly(BASE.id());
    assertThat(review(PullRequest.UNKNOWN, List.of(), merged).pullRequest().commit())
        .isEqualTo(MERGE);
    assertThatThrownBy(() -> review(new PullRequest(7, HEAD, "", ""), List.of(), merged))
        .hasMessageStartingWith(
            "run.json: measured at 3c3c3c3c3c, but the commit under test is 1a1a1a1a1a");
    assertThatThrownBy(() -> review(PullRequest.UNKNOWN, List.of(paired("x", "b")), merged))
        .hasMessageContaining("commit under test");
  }

  @Test
  void aPairedVerdictStandsOverAnUnpairedOne() {
    Review review =
        review(
            PullRequest.UNKNOWN,
            List.of(paired("x", "a"), paired("y", "b")),
            Fixtures.runOf(HEAD, Fixtures.timing("a", 200)));

    assertThat(review.comparisons().rows())
        .map(Comparison::verdict)
        .containsExactly(Verdict.UNCHANGED, Verdict.UNCHANGED);
    assertThat(review.hasChanges()).isFalse();
  }

  @Test
  void aVerdictThatWasNotMeasuredYieldsToAMeasuredMove() {
    List<AbResult> skipped = List.of(paired("x", "a", new Change(1, 1, 1)));

    assertThat(
            Stream.of(100, 800)
                .map(
                    nanos ->
                        review(
                            PullRequest.UNKNOWN,
                            skipped,
                            Fixtures.runOf(HEAD, Fixtures.timing("a", nanos))))
                .map(review -> review.comparisons().rows().get(0).verdict()))
        .containsExactly(Verdict.UNCHANGED, Verdict.REGRESSED);
  }

  @Test
  void twoResultsForOneSeriesAreAnErrorUnlessTheyAreRepeats() {
    Run run = Fixtures.runOf(HEAD, Fixtures.timing("a", 100));

    assertThatThrownBy(
            () -> review(PullRequest.UNKNOWN, List.of(paired("x", "a"), paired("y", "a"))))
        .hasMessageStartingWith("x and y both have \"a data\"");
    assertThatThrownBy(
            () ->
                review(
                    PullRequest.UNKNOWN, List.of(), run, run.attributedTo(run.revision(), "other")))
        .hasMessageContaining("different machines");
    assertThat(
            review(
                    PullRequest.UNKNOWN,
                    List.of(),
                    run,
                    Fixtures.runOf(HEAD, Fixtures.timing("a", 300)))
                .comparisons()
                .rows()
                .get(0)
                .change()
                .ratio())
        .isEqualTo(2);
  }

  @Test
  void tagsAreWholeWordsAndTakeTheirBracketsWithThem() {
    Speedups speedups =
        review(
                PullRequest.UNKNOWN,
                List.of(),
                Fixtures.runOf(
                    HEAD,
                    Fixtures.timing("fft/O3/64", 1),
                    Fixtures.timing("fft/O2/64", 4),
                    Fixtures.timing("CO2", 1),
                    Fixtures.timing("dot [x86][old,O2]", 3),
                    Fixtures.timing("dot [x86][O3]", 1)))
            .speedups()
            .orElseThrow();

    assertThat(speedups.rows())
        .map(row -> row.series().benchmark() + " " + speedups.speedup(row, "O3"))
        .containsExactly("fft/*/64 4.0", "dot [x86] 3.0");
  }

  @Test
  void theFileKeepsAReviewAndRefusesAnythingElse() throws IOException {
    Review review =
        review(
            new PullRequest(7, HEAD, MERGE, "main"),
            List.of(paired("x", "b")),
            Fixtures.runOf(HEAD, Fixtures.timing("f O2", 1, 2, 4), Fixtures.failure("a", "no")));
    String json = ReviewFile.json(review).toString();
    Path file = folder.resolve("review.json");

    assertThat(ReviewFile.json(ReviewFile.read(Fixtures.write(file, json)))).hasToString(json);
    for (String bad :
        List.of(
            "",
            "[]",
            json.substring(0, json.length() / 2),
            json.replace("\"pullRequest\":7", "\"pullRequest\":\"7/../8\""),
            json.replace("\"key\":\"k\"", "\"key\":\"\""),
            json.replace("[\"O2\",\"O3\"]", "[]"),
            json.replace("Review\":1", "Review\":2"))) {
      assertThatThrownBy(() -> ReviewFile.read(Fixtures.write(file, bad)))
          .as(bad)
          .isInstanceOf(BenchlineException.class);
    }
  }
}
