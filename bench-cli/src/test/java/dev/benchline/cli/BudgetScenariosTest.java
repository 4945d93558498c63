package dev.benchline.cli;

import static dev.benchline.cli.ScriptedExecutor.Behaviour.takes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchline.app.Benchline;
import dev.benchline.app.RunRequest;
import dev.benchline.app.Settings;
import dev.benchline.core.Environment;
import dev.benchline.core.Progress;
import dev.benchline.core.store.Store;
import dev.benchline.report.text.LogProgress;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Locks;
import dev.benchline.runner.measure.RunOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BudgetScenariosTest extends ScriptedProject {
  @BeforeEach
  void commitAndEdit() throws IOException {
    withKernels().write("settings", "millis = 100").commit();
    project.write("settings", "millis = 200");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ab --run work", "ab a.k", "ab c", "vs work 'work more'"})
  void theBudgetStartsBeforeTheFirstCall(String command) throws IOException {
    project.edit(
        "benchline.toml", "[backends", "commands.c = {run = 'work', results = 'auto'}\n[backends");
    machine.program("work", call -> takes(6000)).program("serve", call -> takes(6000));

    assertThat(verdict(timing(3, command + " --budget 1 --fail-on incomplete")))
        .isEqualTo("inconclusive");
    assertThat(machine.elapsed()).isEqualTo(Duration.ofSeconds(1));
  }

  @Test
  void buildingDoesNotCount() throws IOException {
    machine
        .program("make", call -> takes(60_000))
        .program("work", call -> takes(call.setting("millis")));

    assertThat(verdict(timing(0, "ab --build make --run work --budget 10"))).isEqualTo("regressed");
  }

  @Test
  void aProofAfterTheBudgetUsesTheBuildsThatWereTimed() throws IOException {
    project
        .write(
            "benchline.toml",
            "[commands]\nquick = {build = 'make', run = 'work'}\nendless = {run = 'crawl'}")
        .shell("git add benchline.toml");
    project.shell("git -c user.name=t -c user.email=t@example.invalid commit -qm commands");
    machine
        .program("make", call -> takes(1))
        .program("work", call -> takes(call.setting("millis") / 100))
        .program("crawl", call -> takes(1000));

    Cli.Result result = cli.run(0, "ab --prove --budget 10 --format json");

    JsonNode quick = result.timings("comparisons").get(0);
    assertThat(result.json().get("warnings").toString()).contains("the budget ran out with 1 of 2");
    assertThat(quick.at("/proof/items/0/name").asText()).isEqualTo("settings");
    int sidesAndTheTrialThatRevertsNothing = 3;
    assertThat(machine.log())
        .filteredOn("make"::equals)
        .hasSize(sidesAndTheTrialThatRevertsNothing + quick.get("proofBuilds").asInt());
  }

  @Test
  void aCallIsKilledAtItsTimeOut() throws IOException {
    machine.program(
        "serve",
        call ->
            takes(call.setting("millis") * call.setting("millis") * call.setting("millis") / 1000));

    assertThat(timing(1, "ab a.k --timeout 5").toString()).contains("timed out");
  }

  @Test
  void waitingForAnotherJobIsNoPartOfABudget() throws IOException {
    Path file = caches.resolve("lock");
    Locks.Held other = new Locks(file).tryHold(machine.processors(), false).orElseThrow();
    Progress endsTheOtherJob =
        new Progress() {
          @Override
          public void note(String message) {
            machine.pass(Duration.ofMinutes(1).toNanos(), () -> false);
            other.close();
          }
        };
    Environment environment =
        new Environment(
            folder, Map.of("BENCHLINE_LOCK", file.toString()), machine.clock(), machine);

    try (JobContext job =
            new JobContext(new Store(caches.resolve("store")), endsTheOtherJob, environment);
        Locks.Held building = job.machineLock().forBuilding()) {
      assertThat(machine.elapsed()).hasMinutes(1);
      assertThat(job.machineLock().ticker().read()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({"make, the build command", "work, work", "serve, a server's answer to call"})
  void aLogSaysEveryTwentySecondsWhatItWaitsFor(String slow, String awaited) {
    List.of("make", "work", "serve")
        .forEach(name -> machine.program(name, call -> takes(name.equals(slow) ? 100_000 : 1)));
    List<Duration> times = new ArrayList<>(List.of(Duration.ZERO));
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrintStream log =
        new PrintStream(text, true, UTF_8) {
          @Override
          public void println(String line) {
            times.add(machine.elapsed());
            super.println(line);
          }
        };
    RunRequest request =
        slow.equals("serve") ? new RunRequest("a.k") : new RunRequest().command("make", "work");

    Benchline.open(
            folder,
            new Settings().executor(machine).progress(new LogProgress(log, false, machine.clock())))
        .run(request.record(false).options(new RunOptions().minCalls(1)));

    assertThat(text.toString(UTF_8)).contains("waiting for " + awaited);
    assertThat(IntStream.range(1, times.size()).mapToObj(i -> times.get(i).minus(times.get(i - 1))))
        .allMatch(gap -> gap.toSeconds() < 20);
  }
}
