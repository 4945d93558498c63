package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.verdict.Change;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Side;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same executable may still run at another speed. */
@Timeout(120)
class IdenticalCodeIT {
  @TempDir Path folder;

  @Test
  void aRunRecordsTheVariablesThatSteerRuntimesAndNoOthers() throws IOException {
    Cli cli = new UserProject(folder).write("sum.c", UserProject.kernel("", "1")).cli;
    cli.with("OMP_NUM_THREADS", "8").run(0, "run sum.c --save 8.json" + Cli.BRIEFLY);
    cli.with("OMP_NUM_THREADS", "1")
        .with("UNRELATED", "x")
        .run(0, "run sum.c --save 1.json" + Cli.BRIEFLY);

    assertThat(cli.run(0, "compare 8.json 1.json --format json").stdout())
        .contains("OMP_NUM_THREADS changed from 8 to 1");
    assertThat(folder.resolve("1.json")).content().doesNotContain("UNRELATED");
  }

  @ParameterizedTest
  @CsvSource({"1.001, in pairs against", "1, 'in history, 1.00 ms'"})
  void onlyAMeasuredComparisonReplacesTheSizeOfAStepOnTheSite(double high, String basis)
      throws IOException {
    UserProject project = new UserProject(folder);
    List<Run> runs = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      runs.add(
          Fixtures.runOf("run" + i, Fixtures.timing("a", i < 6 ? 1e6 : 8e6)).toBuilder()
              .revision(new Revision(project.commit(), "main", false, ""))
              .build());
    }
    Store store = new Store(folder.resolve(".benchline"));
    runs.forEach(store::save);
    Comparison same =
        new Comparison(
            Fixtures.timing("a", 1e6),
            Fixtures.timing("a", 1e6),
            Verdict.UNCHANGED,
            true,
            new Change(1, 1, high),
            "1%",
            List.of());
    AbFile.keep(
        new AbResult(
            "paired",
            new Comparisons(
                new Side("rev=main~6", runs.get(5)),
                new Side("rev=main~5", runs.get(6)),
                List.of(same),
                false,
                List.of()),
            Map.of()),
        store);

    project.cli.run(0, "site public");

    assertThat(project.shell("find public -name '*.js' -exec cat {} +")).contains(basis);
  }
}
