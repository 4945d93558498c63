package dev.benchline.cli;

import static dev.benchline.cli.ScriptedExecutor.Behaviour.takes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProofScenariosTest extends ScriptedProject {
  private static final String STAGES = "first = 1\n\nsecond = 1\n\nunread = 1\n\n# Adds up.\n";

  @BeforeEach
  void commitStages() throws IOException {
    withKernels()
        .write("stages.cfg", STAGES)
        .write("README.md", "Stages.\n")
        .write("old.txt", "Soon gone.\n")
        .commit();
    project.shell("git mv old.txt renamed.txt");
    project
        .edit("stages.cfg", "Adds up.", "Sums.")
        .edit("stages.cfg", "unread = 1", "unread = 2")
        .write("README.md", "Two stages.\n")
        .write("new.txt", "New.\n");
    machine.noise(0.01);
    costs(call -> takes(10 * (call.setting("first") + call.setting("second"))));
  }

  private void costs(Function<ScriptedExecutor.Call, ScriptedExecutor.Behaviour> behaviour) {
    machine.program("work", behaviour).program("serve", behaviour);
  }

  private static List<String> places(JsonNode row) {
    return row.at("/proof/items")
        .valueStream()
        .map(item -> item.get("name").asText() + ":" + item.get("line"))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.k", "--run work"})
  void oneHunkAmongHarmlessOnesIsProved(String benchmark) throws IOException {
    project.edit("stages.cfg", "second = 1", "second = 3");

    JsonNode row = timing(0, "ab --prove " + benchmark);

    assertThat(places(row)).containsExactly("stages.cfg:3");
    assertThat(row.at("/proof/recovered").asDouble()).isCloseTo(1, within(0.05));
    assertThat(row.at("/proof/remaining").asDouble()).isCloseTo(1, within(0.05));
  }

  @Test
  void twoHunksThatEachCostHalfAreBothProved() throws IOException {
    project
        .edit("stages.cfg", "first = 1", "first = 20")
        .edit("stages.cfg", "second = 1", "second = 20");

    assertThat(places(timing(0, "ab --run work --prove")))
        .containsExactly("stages.cfg:1", "stages.cfg:3");
  }

  @Test
  void twoHunksThatAreSlowOnlyTogetherAreBothProved() throws IOException {
    costs(call -> takes(10 * (1 + (call.setting("first") - 1) * (call.setting("second") - 1))));
    project
        .edit("stages.cfg", "first = 1", "first = 6")
        .edit("stages.cfg", "second = 1", "second = 6");

    JsonNode row = timing(0, "ab --run work --prove");

    assertThat(places(row)).containsExactly("stages.cfg:1", "stages.cfg:3");
    assertThat(row.get("proofText").asText()).contains("slow only together");
  }

  @Test
  void hunksThatDoNotBuildApartDoNotStopIt() throws IOException {
    machine.program(
        "make",
        call ->
            takes(1000).exiting(call.setting("declared") + 1 == call.setting("unread") ? 0 : 2));
    project.write("header.cfg", "declared = 1\n").edit("stages.cfg", "first = 1", "first = 40");

    assertThat(places(timing(0, "ab --build make --run work --prove")))
        .containsExactly("stages.cfg:1");
  }

  @Test
  void norDoesAResultThatDiffers() throws IOException {
    costs(call -> takes(10 * call.setting("first")).giving((int) call.setting("unread")));
    project.edit("stages.cfg", "first = 1", "first = 40");

    assertThat(places(timing(1, "ab a.k --prove"))).containsExactly("stages.cfg:1");
  }

  @Test
  void aFlagOfTwoWordsStaysWhole() throws IOException {
    costs(call -> takes(call.variables().get("CFLAGS").contains("-D EXTRA=20") ? 200 : 10));

    JsonNode row =
        timing(
            0,
            "ab --run work --prove --base flags=-Wall --new 'flags=-g -D EXTRA=20 -fno-common' env.COLOUR=red");

    assertThat(row.at("/proof/kind").asText()).isEqualTo("flag");
    assertThat(places(row)).containsExactly("-D EXTRA=20:0");
  }

  @Test
  void aCauseOutsideThePartsIsNotGuessed() throws IOException {
    costs(call -> takes(call.variables().get("BENCHLINE_COMPILER").equals("other") ? 200 : 10));

    JsonNode row = timing(0, "ab a.k --prove --new compiler=other");

    assertThat(row.get("proof").isNull()).isTrue();
    assertThat(row.get("proofText").asText()).startsWith("Nothing is proved: the compilers differ");
  }

  @Test
  void aProofEndsWithItsOwnBudgetAndTheSameCommandGoesOn() throws IOException {
    machine.program("make", call -> takes(60_000));
    project.edit("stages.cfg", "second = 1", "second = 3");
    String command = "ab --build make --run work --prove --budget 30 --prove-budget 100";

    JsonNode first = timing(0, command);
    assertThat(first.get("proofText").asText())
        .startsWith("Nothing is proved: the budget ran out")
        .contains("open");
    assertThat(first.get("proofBuilds").asInt()).isPositive();
    Cli.Result second = cli.run(0, command + "0 --format json");
    assertThat(second.stderr()).contains("Going on from 1 earlier trial");
    assertThat(places(second.timings("comparisons").get(0)))
        .as(second.stderr())
        .containsExactly("stages.cfg:3");
  }

  @Test
  void aNewSideThatDoesNotBuildAsATrialIsSaidToInTheCompilersWords() throws IOException {
    AtomicInteger builds = new AtomicInteger();
    machine.program("make", call -> takes(1).exiting(builds.incrementAndGet() > 2 ? 7 : 0));
    project.edit("stages.cfg", "second = 1", "second = 3");

    assertThat(timing(0, "ab --build make --run work --prove").get("proofText").asText())
        .startsWith("Nothing is proved: the new side itself fails as a trial")
        .contains("7");
  }

  @Test
  void aTrialIsLentWhatTheMeasuredRevisionWas() throws IOException {
    project.edit("stages.cfg", "second = 1", "second = 3").commit();
    project.write("bench.cfg", "calls = 1\n");
    costs(call -> takes(10 * call.setting("second")).exiting(call.setting("calls") == 1 ? 0 : 1));

    assertThat(
            places(timing(0, "ab --base rev=HEAD~ --new rev=HEAD --run 'work bench.cfg' --prove")))
        .containsExactly("stages.cfg:3");
  }
}
