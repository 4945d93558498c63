package dev.benchline.compare.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Fixtures;
import dev.benchline.core.git.Repository;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.ResultInputs;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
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
  void aStoreOfVersionOneOpensWhole() throws IOException {
    Path fixture = Fixtures.CHECKOUT.resolve("bench-compare/src/test/fixtures/stores/1");
    try (Stream<Path> files = Files.walk(fixture)) {
      for (Path file : files.toList()) {
        Files.copy(file, store.folder().resolve(fixture.relativize(file).toString()));
      }
    }
    try (InputStream database = new InputFile(store.folder().resolve("history.duckdb.gz")).open()) {
      Files.copy(database, store.folder().resolve("history.duckdb"));
    }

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
