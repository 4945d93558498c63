package dev.benchline.cli;

import static dev.benchline.cli.ScriptedExecutor.Behaviour.takes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.Progress;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.result.RunKeeper;
import dev.benchline.core.store.Store;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.ScriptedBackend;
import dev.benchline.runner.measure.RunOptions;
import dev.benchline.runner.measure.Runner;
import dev.benchline.runner.measure.Suite;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunScenariosTest extends ScriptedProject {
  private JsonNode run(int exitCode, String arguments) throws IOException {
    return cli.run(exitCode, "run --no-record --format json " + arguments).json();
  }

  private JsonNode timingOf(IntToDoubleFunction millisOfCall, String options) throws IOException {
    withKernels();
    machine.program("serve", call -> takes(millisOfCall.applyAsDouble(machine.log().size())));
    return run(0, "a.k " + options).at("/measurements/0");
  }

  @Test
  void aSteadyFigureStopsAtTheLeastTime() throws IOException {
    JsonNode timing = timingOf(call -> 1, "");

    assertThat(timing.get("samples")).hasSize(500);
    assertThat(timing.at("/details/settled").asText()).isEqualTo("true");
  }

  @ParameterizedTest
  @CsvSource({"'', 1", "--convergence-max-seconds 3, 3.5", "--no-convergence-phase, 0.5"})
  void aDriftingFigureGetsAsLongAgainAndIsSaidNotToHaveSettled(String options, double seconds)
      throws IOException {
    JsonNode timing = timingOf(call -> 1 + call / 100.0, options);

    assertThat(timing.get("samples").valueStream().mapToDouble(JsonNode::asDouble).sum() / 1e9)
        .isCloseTo(seconds, within(0.02));
    assertThat(timing.at("/details/settled").asText()).isEqualTo("false");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 17, 200})
  void theLeastCallsAreMadeAfterOneThatDoesNotCountAndAllAreKeptInOrder(int calls)
      throws IOException {
    JsonNode timing =
        timingOf(call -> call, "--min-seconds 0 --no-convergence-phase --runs " + calls);

    assertThat(timing.get("samples"))
        .map(nanos -> (int) (nanos.asDouble() / 1e6))
        .isEqualTo(IntStream.rangeClosed(2, calls + 1).boxed().toList());
  }

  @Test
  void aSweepDropsTheSlowEarlyAndConfirmsTheFastest() throws IOException {
    withKernels();
    machine.noise(0.01).program("serve", call -> takes(10 + Math.abs(call.parameter("TILE") - 8)));

    JsonNode run = run(0, "a.k --sweep TILE=1,4,8,16,32,64");

    assertThat(run.at("/winners/0/variant").asText()).isEqualTo("TILE=8");
    assertThat(run.at("/winners/0/confirmed").asBoolean()).isTrue();
    assertThat(run.get("measurements")).filteredOn(row -> row.get("samples").size() > 6).hasSize(1);
    assertThat(run.get("warnings")).isEmpty();
  }

  @Test
  void aVariantThatDisagreesWithMostCannotWin() throws IOException {
    withKernels();
    machine.program(
        "serve", call -> takes(call.parameter("STEP")).giving(call.parameter("STEP") == 1 ? 0 : 7));

    JsonNode run = run(1, "a.k --sweep STEP=1,2,3");

    assertThat(run.findValuesAsText("status")).containsExactly("failed", "ok", "ok");
    assertThat(run.at("/winners/0/variant").asText()).isEqualTo("STEP=2");
  }

  @ParameterizedTest
  @CsvSource({
    "true, every value of ROUNS built the same code",
    "false, no value of ROUNS changed the time"
  })
  void aNameThatChangesNothingIsSaidAlsoBesideOneThatDoes(boolean hasFingerprint, String warning)
      throws IOException {
    withKernels();
    machine.program(
        "serve",
        call ->
            takes(call.parameter("REPS")).withCode(hasFingerprint ? call.parameter("REPS") : ""));

    JsonNode run = run(0, "a.k --sweep REPS=1,8 --sweep ROUNS=1,8");

    assertThat(run.get("warnings")).singleElement().asString().contains(warning);
    assertThat(run.at("/winners/0/confirmed").asBoolean()).isFalse();
  }

  @Test
  void aRangeKeepsItsEarlierRunsWhenOneCannotBeStored() throws IOException {
    withKernels();
    List<String> commits = List.of(project.commit(), project.commit(), project.commit());
    machine.program("serve", call -> takes(100));
    Runner runner =
        new Runner(
            new Store(caches.resolve("store")),
            new Backends(
                Map.of("k", new ScriptedBackend(Set.of("k"), "#", "", "serve", "", List.of(), ""))),
            Progress.SILENT,
            new Environment(folder, System.getenv(), machine.clock(), machine),
            Extensions::builtIn);
    RunKeeper fillsUp =
        run -> {
          if (run.revision().id().equals(commits.get(1))) {
            throw new BenchlineException("the disk is full");
          }
          return List.of();
        };

    assertThatThrownBy(
            () ->
                runner.runEach(
                    new Suite(List.of("a.k")).root(folder), new RunOptions(), commits, fillsUp))
        .isInstanceOfSatisfying(
            Runner.NotKept.class,
            e ->
                assertThat(e.runs())
                    .map(run -> run.revision().id())
                    .isEqualTo(commits.subList(0, 2)));
  }
}
