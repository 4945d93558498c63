package dev.benchline.compare.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.change.Changes;
import dev.benchline.compare.change.Step;
import dev.benchline.compare.change.StepFinder;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Fact;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Json;
import dev.benchline.core.git.Repository;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.ResultInputs;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RuntimeVariables;
import dev.benchline.core.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest {
  @TempDir Path folder;

  private final List<String> warnings = new ArrayList<>();
  private Store store;
  private History history;

  @BeforeEach
  void open() {
    store = new Store(folder.resolve("it's; a store"));
    history = new History(store, warnings::add);
  }

  private static Run at(String id, Revision revision, Measurement... measurements) {
    return Fixtures.runOf(id, measurements).toBuilder().revision(revision).build();
  }

  private List<String> select(String sql) {
    return new Queries(history).select(sql).rows().stream().map(Object::toString).toList();
  }

  @Test
  void everySampleIsInTheDatabaseOnce() {
    Run run =
        Fixtures.runOf(
            "one",
            Fixtures.timing("a'; DROP TABLE runs; --", 3, 1, 2),
            Fixtures.failure("b", "why"));

    assertThat(history.keep(run)).isEmpty();
    assertThat(history.keep(run)).singleElement().asString().contains("already");

    assertThat(
            select(
                "SELECT benchmark, status, median, samples, message FROM measurements ORDER BY 1"))
        .containsExactly(
            "[\"a'; DROP TABLE runs; --\", \"ok\", 2, [3,1,2], null]",
            "[\"b\", \"failed\", null, [], \"why\"]");
    assertThat(select("SELECT value FROM samples ORDER BY position;"))
        .containsExactly("[3]", "[1]", "[2]");
  }

  @Test
  void aDeletedDatabaseIsRebuiltAndADamagedRunFileCostsOnlyItself() throws IOException {
    history.keep(Fixtures.runOf("one", Fixtures.timing("a", 1)));
    List<RunSummary> before = history.runs(null, 10);
    Files.delete(store.folder().resolve("history.duckdb"));
    Fixtures.write(store.folder().resolve("runs/cut.json"), "{\"benchlineRun\": 1,");

    assertThat(history.runs(null, 10)).hasSize(1).isEqualTo(before);
    assertThat(warnings).singleElement().asString().contains("cut.json");
  }

  @Test
  void askingAnAbsentStoreMakesNothing() {
    assertThat(history.runs(null, 10)).isEmpty();
    assertThat(store.folder()).doesNotExist();
  }

  @Test
  void aRevisionStandsForItsCleanRunsTogether() throws IOException {
    String commit = Fixtures.commit(folder);
    history.keep(
        at(
            "run1",
            new Revision(commit, "main", false, ""),
            Fixtures.timing("a", 1),
            Fixtures.timing("b", 1)));
    history.keep(at("run2", new Revision(commit, "main", false, ""), Fixtures.timing("b", 2)));
    history.keep(at("run3", new Revision(commit, "main", true, ""), Fixtures.timing("b", 3)));
    RunFinder finder =
        new RunFinder(new ResultInputs(), history, Repository.containing(folder).orElseThrow());

    for (String name : List.of("main", commit, commit.substring(0, 8))) {
      assertThat(finder.find(name, "box").run().measurements())
          .containsExactly(Fixtures.timing("a", 1), Fixtures.timing("b", 2));
    }
    assertThat(finder.find("run3", "box").run().measurements())
        .containsExactly(Fixtures.timing("b", 3));
    assertThatThrownBy(() -> finder.find("--all", "box"))
        .hasMessageContaining("no such file, and no run");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM stored_runs",
        "SELECT 1; DROP VIEW runs",
        "COPY runs TO 'stolen.csv'",
        "FROM read_text('pom.xml')",
        "SET enable_external_access = true",
        "SELECT nothing FROM runs",
        ""
      })
  void aQueryCanOnlyReadHistory(String sql) {
    history.keep(Fixtures.runOf("one", Fixtures.timing("a", 1)));
    assertThatThrownBy(() -> select(sql))
        .isInstanceOf(BenchlineException.class)
        .hasMessageContaining("one SELECT");
    assertThat(select("SELECT id FROM runs")).containsExactly("[\"one\"]");
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 12288})
  void aDamagedDatabaseIsRebuiltAndForgottenRunsStayOut(int damagedFrom) throws IOException {
    history.keepAll(
        List.of(
            Fixtures.runOf("one", Fixtures.timing("a", 1)),
            Fixtures.runOf("two", Fixtures.timing("a", 2))));
    new Housekeeping(history).forget(List.of("two"), "a loud fan");
    Path file = store.folder().resolve("history.duckdb");
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, damagedFrom, bytes.length, (byte) 7);
    Files.write(file, bytes);

    assertThat(select("SELECT run FROM measurements")).containsExactly("[\"one\"]");
    assertThat(warnings).singleElement().asString().contains("damaged");
    new Housekeeping(history).recall(List.of("two"));
    assertThat(select("SELECT sum(median) FROM measurements")).containsExactly("[3]");
    assertThat(select("SELECT kind, subject, note FROM decisions ORDER BY made"))
        .containsExactly("[\"forget\", \"two\", \"a loud fan\"]", "[\"recall\", \"two\", \"\"]");
  }

  @Test
  void anExportKeepsNamesFromBecomingFormulas() throws IOException {
    history.keep(Fixtures.runOf("one", Fixtures.timing("=1+1", 1)));
    assertThat(new Queries(history).export(folder.resolve("it's.csv"), false)).isOne();
    assertThat(Files.readString(folder.resolve("it's.csv"))).contains(",'=1+1,");
    new Queries(history).export(folder.resolve("all.parquet"), true);
    assertThat(Files.readAllBytes(folder.resolve("all.parquet")))
        .startsWith("PAR1".getBytes(UTF_8));
  }

  @Test
  void theMainLineIsInTheOrderOfGitAndLeavesOutPullRequests() throws IOException {
    Path checkout = Files.createDirectory(folder.resolve("checkout"));
    String first = Fixtures.commit(checkout);
    String second = Fixtures.commit(checkout);
    Fixtures.run(checkout, "git", "switch", "--quiet", "--create", "topic");
    String side = Fixtures.commit(checkout);
    history.keepAll(
        List.of(
            at("a", Revision.label(second), Fixtures.timing("new", 2)),
            at("b", Revision.label(first), Fixtures.timing("old", 1)),
            at("c", Revision.label(side), Fixtures.timing("new", 9)),
            at("d", new Revision(second, "main", true, ""), Fixtures.timing("new", 9)),
            at("e", Revision.label("f".repeat(40)), Fixtures.timing("new", 9)),
            at("f", Revision.label("v0"), Fixtures.failure("old", "why"))));

    List<Stop> stops = history.mainLine(Repository.containing(checkout).orElseThrow(), "").stops();
    assertThat(stops).extracting(Stop::revision).containsExactly("v0", first, second);
    Trend trend = Iterables.getOnlyElement(history.trends(stops, Map.of("old", "new")));
    assertThat(trend.failure(0)).contains("why");
    assertThat(Arrays.stream(trend.measured()).mapToDouble(trend::median))
        .containsExactly(1.0, 2.0);
  }

  @Test
  void aStepOfIdenticalCodeIsFoundAndNamesTheVariablesThatChanged() {
    history.keepAll(
        IntStream.range(0, 20)
            .mapToObj(
                i ->
                    Fixtures.runOf(
                            "v" + (10 + i),
                            Fixtures.timing("a", (i < 10 ? 1000 : 8000) + i % 3)
                                .withDetail(Measurement.FINGERPRINT, "same")
                                .withVariables(
                                    RuntimeVariables.among(
                                        Map.of("OMP_NUM_THREADS", i < 10 ? "8" : "1"))))
                        .toBuilder()
                        .started(Instant.ofEpochSecond(i + 1))
                        .build())
            .toList());
    List<Stop> stops = history.mainLine(null, "").stops();

    List<Step> steps =
        new StepFinder(Thresholds.DEFAULT).find(history.trends(stops, Map.of()), stops);

    assertThat(new Changes(stops, steps, List.of()).circumstances(Iterables.getOnlyElement(steps)))
        .containsExactly("OMP_NUM_THREADS changed from 8 to 1");
  }

  /** The number is that of the database's schema when a release wrote the store. */
  private void copyStore(int version) throws IOException {
    Path fixture = Fixtures.CHECKOUT.resolve("bench-compare/src/test/fixtures/stores/" + version);
    try (Stream<Path> files = Files.walk(fixture)) {
      for (Path file : files.toList()) {
        Files.copy(file, store.folder().resolve(fixture.relativize(file).toString()));
      }
    }
    try (InputStream database = new InputFile(store.folder().resolve("history.duckdb.gz")).open()) {
      Files.copy(database, store.folder().resolve("history.duckdb"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aClockAndADirectionLeaveTheWorkloadsOfAnOlderStore(boolean withDatabase) throws IOException {
    copyStore(2);
    if (!withDatabase) {
      Files.delete(store.folder().resolve("history.duckdb"));
    }
    Measurement timing =
        store.runIds().stream()
            .flatMap(id -> store.load(id).measurements().stream())
            .filter(one -> one.series().isTime())
            .findAny()
            .orElseThrow();
    assertThat(timing.clock()).isEqualTo(Measurement.Clock.DEVICE);
    assertThat(timing.detail(Measurement.WORKLOAD).orElseThrow()).matches("\\p{XDigit}{64}");
    history.keep(
        Fixtures.runOf("v3", timing).toBuilder()
            .started(Instant.parse("2030-01-01T00:00:00Z"))
            .build());

    List<Trend> trends = history.trends(history.mainLine(null, "").stops(), Map.of());

    assertThat(trends)
        .filteredOn(trend -> trend.size() == 2)
        .extracting(
            trend -> trend.key().series().metric(),
            Trend::edits,
            trend -> trend.byClock().size(),
            Trend::hasDirection)
        .containsExactly(tuple("time", List.of(), 1, true), tuple("value", List.of(), 1, false));
    assertThat(
            select(
                "SELECT DISTINCT metric, clock, directed, length(workload) FROM measurements WHERE metric IN ('time', 'value') ORDER BY 1"))
        .containsExactly("[\"time\", \"device\", true, 64]", "[\"value\", \"host\", false, null]");
    assertThat(warnings).isEmpty();
  }

  @Test
  void anOlderAbResultGetsItsFactsAndKeepsEveryField() throws IOException {
    copyStore(2);
    InputFile file = new InputFile(Iterables.getOnlyElement(AbFile.stored(store)));

    AbResult result = new AbFile().read(file);

    Comparisons all = result.comparisons();
    assertThat(all.rows())
        .filteredOn(row -> row.series().isTime() && !row.facts().isEmpty())
        .extracting(row -> row.series().benchmark(), Comparison::facts)
        .containsExactlyInAnyOrder(
            tuple("result.c", Set.of(Fact.RESULT_DIFFERS)),
            tuple("input.c", Set.of(Fact.UNLIKE_INPUTS)),
            tuple("gone.c", Set.of(Fact.INTENDED)));
    assertThat(all.rows())
        .filteredOn(row -> row.series().metric().equals("size"))
        .isNotEmpty()
        .allMatch(row -> row.has(Fact.DEFAULT_THRESHOLD));
    assertThat(all.rows())
        .filteredOn(row -> row.head() != null && row.head().isNewToBase())
        .extracting(row -> row.series().benchmark())
        .containsExactly("new.c");
    assertThat(all.head().run().programsWithStrayDatasets()).containsExactly("stray.c");
    JsonNode rewritten = Json.MAPPER.readTree(AbFile.json(result).toString());
    for (String added :
        List.of(
            "facts",
            "programsWithStrayDatasets",
            "clock",
            "baseFailure",
            "lead",
            "proofLead",
            "remaining")) {
      rewritten.findParents(added).forEach(parent -> ((ObjectNode) parent).remove(added));
    }
    JsonNode original =
        Json.MAPPER.readTree(Files.readString(file.path()).replace("\"device:", "\""));
    assertThat(
            rewritten.equals(
                (a, b) -> (a.isNumber() ? a.doubleValue() == b.doubleValue() : a.equals(b)) ? 0 : 1,
                original))
        .as("%s%n%s", rewritten, original)
        .isTrue();
  }

  @Test
  void aStoreOfVersionOneOpensWhole() throws IOException {
    copyStore(1);
    assertThat(
            select("SELECT DISTINCT revision FROM measurements WHERE metric = 'size' ORDER BY 1"))
        .containsExactly("[\"v1\"]", "[\"v2\"]");
    assertThat(select("SELECT kind, note FROM decisions ORDER BY made"))
        .containsExactly("[\"forget\", \"a bad day\"]", "[\"accept\", \"larger on purpose\"]");
    assertThat(store.runIds())
        .hasSize(4)
        .allSatisfy(id -> assertThat(store.load(id).measurements()).isNotEmpty());
    assertThat(store.folder().resolve("comparisons").toFile().list())
        .singleElement()
        .matches(name -> AbFile.find(name.replace(".json", ""), store).isPresent());
    assertThat(warnings).isEmpty();
  }

  @Test
  void aNewerStoreIsRefusedUntouched() throws IOException {
    Fixtures.write(store.folder().resolve("store.json"), "{\"version\": 99}");
    assertThatThrownBy(() -> history.keep(Fixtures.runOf("one")))
        .hasMessageContaining("newer Benchline");
    assertThat(store.folder().toFile().list()).containsExactly("store.json");
  }
}
