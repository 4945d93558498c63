package dev.benchline.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.Maps;
import com.google.inject.multibindings.MapBinder;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Run;
import dev.benchline.report.Reporter;
import dev.benchline.runner.measure.RunOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchlineTest {
  @TempDir Path folder;

  @Test
  void aLibraryUserGetsTheProjectsConfigurationVariablesAndStore() throws IOException {
    Fixtures.installed("cc");
    Fixtures.write(
        folder.resolve("benchline.toml"),
        """
        machine = "bench"
        [commands.answer]
        run = 'printf "benchmark,value,unit\\nx,$ANSWER,ms\\n"'
        results = "csv"
        """);
    Map<String, String> variables = new HashMap<>(System.getenv());
    variables.put("ANSWER", "42");
    variables.remove("BENCHLINE_STORE");
    Instant now = Instant.parse("2030-01-01T00:00:00Z");
    Benchline benchline =
        Benchline.open(
            folder, new Settings().variables(variables).clock(Clock.fixed(now, ZoneOffset.UTC)));

    Run run =
        benchline
            .run(new RunRequest().options(new RunOptions().minCalls(1).minTime(Duration.ZERO)))
            .run();

    assertThat(run.started()).isEqualTo(now);
    assertThat(run.machine().name()).isEqualTo("bench");
    assertThat(run.measurements().get(0).median()).hasValue(42e6);
    assertThat(folder.resolve(".benchline/runs/" + run.id() + ".json")).exists();
  }

  @Test
  void abPairsTheCpuTimesAndThePeakMemoryOfACommand() throws IOException {
    Fixtures.installed("cc");
    Fixtures.write(
        folder.resolve("fill.c"),
        """
        #include <stdlib.h>
        int main(void) {
          size_t bytes = (size_t)atoi(getenv("MIB")) << 20;
          volatile char *all = malloc(bytes);
          for (size_t i = 0; i < bytes; i += 4096) all[i] = 1;
        }
        """);
    Fixtures.write(
        folder.resolve("benchline.toml"), "[commands.fill]\nbuild = 'cc fill.c'\nrun = './a.out'");

    AbResult result =
        Benchline.open(folder, new Settings().store(Path.of("store")))
            .ab(new AbRequest().base("env.MIB=4").head("env.MIB=40"));

    Map<String, Comparison> rows =
        Maps.uniqueIndex(result.comparisons().rows(), row -> row.series().metric());
    assertThat(rows).containsOnlyKeys("time", "user-time", "system-time", "memory.peak");
    Comparison memory = rows.get("memory.peak");
    assertThat(memory.isConfirmedRegression()).isTrue();
    assertThat(memory.unit().isExact()).isFalse();
    assertThat(memory.head().median().orElseThrow() - memory.base().median().orElseThrow())
        .isCloseTo(36 << 20, withinPercentage(5));
  }

  @Test
  void aPlugInThatIsGivenIsFoundByItsName() throws IOException {
    Reporter title = (report, out) -> out.write(report.title().getBytes(UTF_8));
    Benchline benchline =
        Benchline.open(
            folder,
            new Settings()
                .plugin(
                    binder ->
                        MapBinder.newMapBinder(binder, String.class, Reporter.class)
                            .addBinding("title")
                            .toInstance(title)));

    assertThat(benchline.reporter("title")).isSameAs(title);
    assertThatThrownBy(() -> benchline.reporter("titel"))
        .hasMessageContaining("unknown format")
        .hasMessageContaining("title");
  }
}
