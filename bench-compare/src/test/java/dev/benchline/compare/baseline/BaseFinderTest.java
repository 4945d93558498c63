package dev.benchline.compare.baseline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.benchline.compare.history.History;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.Fixtures;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Coverage;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Shard;
import dev.benchline.core.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BaseFinderTest {
  @TempDir Path folder;
  private History history;
  private int runs;

  @BeforeEach
  void open() {
    history = new History(new Store(folder.resolve("store")), warning -> {});
  }

  private Run at(String revision, Measurement... measurements) {
    return Fixtures.runOf("run" + ++runs, measurements).toBuilder()
        .started(Instant.ofEpochSecond(runs))
        .revision(Revision.label(revision))
        .build();
  }

  private Comparisons compare(Run head, Path checkout, int depth) {
    return new BaseFinder(
            history, Repository.containing(checkout).orElse(null), Thresholds.DEFAULT, Map.of())
        .compare(new Side("new", head), "", depth);
  }

  @Test
  void eachSeriesHasItsOwnBaseBehindTheMergeBase() throws IOException {
    Path checkout = Files.createDirectory(folder.resolve("checkout"));
    String older = Fixtures.commit(checkout);
    String old = Fixtures.commit(checkout);
    Fixtures.commit(checkout);
    Fixtures.run(checkout, "git", "branch", "topic");
    String later = Fixtures.commit(checkout);
    Fixtures.run(checkout, "git", "switch", "--quiet", "topic");
    Fixtures.write(checkout.resolve("edit"), "");
    Run head =
        at(
            Fixtures.commit(checkout),
            Fixtures.timing("a", 200),
            Fixtures.timing("b", 100),
            Fixtures.timing("fresh", 1));
    history.keepAll(
        List.of(
            at(
                older,
                Fixtures.timing("a", 1),
                Fixtures.timing("b", 100),
                Fixtures.timing("long gone", 1)),
            at(
                old,
                Fixtures.timing("a", 100),
                Fixtures.failure("b", "flaky"),
                Fixtures.timing("gone", 1)),
            at(old, Fixtures.timing("a", 7)).attributedTo(Revision.label(old), "other"),
            at(later, Fixtures.timing("a", 200))));

    Comparisons found = compare(head, checkout, 10);
    assertThat(found.base().label()).isEqualTo(old.substring(0, 10) + " (1 before the merge base)");
    assertThat(found.rows())
        .extracting(row -> row.series().benchmark(), Comparison::verdict, Comparison::caveats)
        .containsExactly(
            tuple("a", Verdict.REGRESSED, List.of()),
            tuple(
                "b",
                Verdict.INCONCLUSIVE,
                List.of("against " + older.substring(0, 10) + " (2 before the merge base)")),
            tuple("gone", Verdict.REMOVED, List.of()),
            tuple("fresh", Verdict.ADDED, List.of()));
    assertThat(FollowUp.command(found))
        .contains(
            "benchline ab a --base rev="
                + old.substring(0, 10)
                + " --new rev="
                + head.revision().shortId());
    assertThat(compare(head, checkout, 1).warnings())
        .first()
        .asString()
        .contains("not compared", "--depth");

    Fixtures.run(
        folder, "git", "clone", "--quiet", "--depth=1", checkout.toUri().toString(), "shallow");
    Comparisons shallow = compare(head, folder.resolve("shallow"), 10);
    assertThat(shallow.incomplete()).isTrue();
    assertThat(shallow.warnings()).anyMatch(warning -> warning.contains("git fetch --unshallow"));
  }

  @Test
  void withEnoughHistoryTheUsualRangeReplacesTheThreshold() {
    history.keepAll(
        IntStream.range(0, 25)
            .mapToObj(
                i ->
                    at(
                        "v" + i,
                        Fixtures.timing("quiet", 1000 + i % 2),
                        Fixtures.timing("noisy", i % 2 == 0 ? 1000 : 1500)))
            .toList());
    Run head = at("v25", Fixtures.timing("quiet", 1030), Fixtures.timing("noisy", 1400));

    assertThat(compare(head, folder, 10).rows())
        .extracting(row -> row.series().benchmark(), Comparison::verdict, Comparison::confirmed)
        .containsExactly(
            tuple("quiet", Verdict.REGRESSED, false), tuple("noisy", Verdict.INCONCLUSIVE, false));
    history.keep(at("v25", Fixtures.timing("quiet", 1001)));
    assertThat(compare(head, folder, 10).rows())
        .allMatch(row -> row.verdict() == Verdict.INCONCLUSIVE);
  }

  @Test
  void identicalCodeOutsideItsUsualRangeIsNotUnchanged() {
    IntFunction<Measurement> same =
        nanos -> Fixtures.timing("a", nanos).withDetail(Measurement.FINGERPRINT, "same");
    history.keepAll(
        IntStream.range(0, 25).mapToObj(i -> at("v" + i, same.apply(1000 + i % 2))).toList());

    assertThat(
            IntStream.of(1001, 1030, 8000)
                .mapToObj(nanos -> compare(at("v25", same.apply(nanos)), folder, 10).rows().get(0)))
        .extracting(Comparison::verdict, Comparison::isSimilar)
        .containsExactly(
            tuple(Verdict.UNCHANGED, false),
            tuple(Verdict.INCONCLUSIVE, false),
            tuple(Verdict.INCONCLUSIVE, false));
  }

  @Test
  void aSeriesOfAJoinedRunHasItsBaseFromItsOwnMachine() {
    history.keepAll(
        List.of(
            at("v1", Fixtures.timing("a", 100), Fixtures.timing("b", 500).on("slow")),
            at("v2", Fixtures.timing("a", 500).on("slow"), Fixtures.timing("b", 100))));

    Comparisons found =
        compare(
            at("v3", Fixtures.timing("a", 100), Fixtures.timing("b", 500).on("slow")), folder, 10);

    assertThat(found.rows()).extracting(row -> row.change().ratio()).containsExactly(1.0, 1.0);
  }

  @Test
  void aShardFindsItsBaseInARunThatIsNamedForAnotherNode() {
    history.keep(at("v1", Fixtures.timing("a", 100), Fixtures.timing("b", 500).on("slow")));
    Run shard =
        at("v2", Fixtures.timing("b", 500)).attributedTo(Revision.label("v2"), "slow").toBuilder()
            .settings(Coverage.settings(new Shard(1, 2), "split"))
            .build();

    assertThat(compare(shard, folder, 10).rows())
        .extracting(row -> row.change().ratio())
        .containsExactly(1.0);
  }
}
