package dev.benchline.cli;

import static dev.benchline.cli.ScriptedExecutor.Behaviour.takes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Verdicts under load, on large changes, and within a budget. */
class FewRunsScenariosTest extends ScriptedProject {
  private final Random load = new Random(1);

  private void commitAndSet(double before, double after) throws IOException {
    withKernels().write("settings", "millis = " + before).commit();
    project.write("settings", "millis = " + after).write("README.md", "Edited.");
    machine.program("work", call -> takes(call.setting("millis")));
  }

  @ParameterizedTest
  @CsvSource({
    "ab --run work, 15.75, regressed",
    "ab --run work, 15, unchanged",
    "ab a.k, 15.75, regressed"
  })
  void aKnownWaitForAProcessorIsTakenOut(String command, double millis, String verdict)
      throws IOException {
    commitAndSet(15, millis);
    for (String name : List.of("work", "serve")) {
      machine.program(name, call -> takes(call.setting("millis")).waiting(50 * load.nextDouble()));
    }

    JsonNode row = timing(0, command);

    assertThat(verdict(row)).isEqualTo(verdict);
    assertThat(row.get("new").asDouble()).isCloseTo(1e6 * millis, within(10.0));
    assertThat(row.get("clock").asText()).isEqualTo("host-less-wait");
    assertThat(row.get("caveats").toString()).contains("less the wait for a processor");
  }

  @Test
  void oneSideIsNeverCorrectedAlone() throws IOException {
    commitAndSet(15, 30);
    machine.program(
        "work", call -> call.setting("millis") == 15 ? takes(15).waiting(15) : takes(30));

    JsonNode row = timing(0, "ab --run work");

    assertThat(verdict(row)).isEqualTo("unchanged");
    assertThat(row.has("clock")).isFalse();
  }

  @Test
  void historyKeepsTheWallTime() throws IOException {
    commitAndSet(15, 15);
    machine.program("work", call -> takes(15).waiting(15));

    JsonNode run = cli.run(0, "run --run work --format json" + Cli.BRIEFLY).json();

    assertThat(run.get("measurements")).hasSize(1);
    assertThat(run.at("/measurements/0/median").asDouble()).isCloseTo(30e6, within(10.0));
  }

  @Test
  void aLargeChangeTakesTenRunsOfEachSideInAWhollyRandomOrder() throws IOException {
    commitAndSet(100, 1900);
    StringBuilder order = new StringBuilder();
    machine.program(
        "work",
        call -> {
          order.append(call.setting("millis") == 100 ? 'A' : 'B');
          return takes(call.setting("millis"));
        });

    JsonNode row = timing(3, "ab --run work --fail-on regression");

    assertThat(row.get("pairs")).hasSize(10);
    assertThat(order.substring(2)).hasSize(20).doesNotMatch("(AB|BA)*");
  }

  @Test
  void runsThatOverlapGoOnInPairsAndCountInNoLook() throws IOException {
    commitAndSet(100, 150);
    machine.program(
        "work",
        call ->
            takes(
                machine.log().size() == 9 ? 250 - call.setting("millis") : call.setting("millis")));

    JsonNode row = timing(0, "ab --run work");

    assertThat(verdict(row)).isEqualTo("regressed");
    assertThat(row.get("pairs").size()).isBetween(21, 29);
  }

  @ParameterizedTest
  @ValueSource(ints = {45, 200})
  void aLargeChangeThatIsCutShortIsSuspectedAndExplained(int budget) throws IOException {
    commitAndSet(10_000, 29_000);
    String command = "ab --run work --budget " + budget;

    JsonNode row = timing(3, command + " --fail-on suspect --explain");

    assertThat(verdict(row)).isEqualTo("regressed");
    assertThat(row.get("confirmed").asBoolean()).isFalse();
    assertThat(row.get("ratio").asDouble()).isCloseTo(2.9, within(1e-3));
    assertThat(cli.run(0, command + " --fail-on regression --explain").stdout())
        .contains("suspected slower", "Nothing that was measured accounts for it");
  }

  @Test
  void aSmallChangeThatIsCutShortIsInconclusiveWithItsInterval() throws IOException {
    commitAndSet(1000, 1030);
    cli.run(0, "ab --run work --budget 12 --fail-on suspect --save result.json");

    assertThat(cli.run(0, "comment result.json").stdout())
        .contains("Inconclusive", "3.0% slower")
        .doesNotContain("not compared");
  }

  @ParameterizedTest
  @ValueSource(ints = {4_000, 100_000})
  void slowBenchmarksLeaveTheOthersTheirVerdicts(int slowMillis) throws IOException {
    project.write(
        "benchline.toml",
        "[commands]\na = {run = 'crawl'}\nb = {run = 'crawl'}\nc = {run = 'work'}\nd = {run = 'work'}");
    project.write("settings", "millis = 50").commit();
    project.write("settings", "millis = 51.5");
    machine.program("work", call -> takes(call.setting("millis")));
    machine.program("crawl", call -> takes(slowMillis));

    assertThat(cli.run(0, "ab --budget 20 --format json").timings("comparisons"))
        .map(row -> row.get("benchmark").asText() + " " + verdict(row))
        .containsExactlyInAnyOrder(
            "a inconclusive", "b inconclusive", "c regressed", "d regressed");
  }
}
