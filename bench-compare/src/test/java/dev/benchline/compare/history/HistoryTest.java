package dev.benchline.compare.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchline.core.Fixtures;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.ResultInputs;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

  @Test
  void everySampleIsInTheDatabaseOnce() throws SQLException {
    Run run =
        Fixtures.runOf(
            "one",
            Fixtures.timing("a'; DROP TABLE runs; --", 3, 1, 2),
            Fixtures.failure("b", "why"));

    assertThat(history.keep(run)).isEmpty();
    assertThat(history.keep(run)).singleElement().asString().contains("already");

    try (Database database = Database.open(store.folder().resolve("history.duckdb"))) {
      assertThat(
              database.query(
                  "SELECT concat_ws('|', benchmark, status, median, samples::TEXT, message) FROM measurements",
                  row -> row.getString(1)))
          .containsExactly("a'; DROP TABLE runs; --|ok|2.0|[3.0, 1.0, 2.0]", "b|failed|[]|why");
    }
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
}
