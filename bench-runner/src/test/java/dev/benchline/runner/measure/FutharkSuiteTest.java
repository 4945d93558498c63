package dev.benchline.runner.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Progress;
import dev.benchline.core.store.Store;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Variant;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real compiler, on every form of test block. */
class FutharkSuiteTest {
  private static final Path PROGRAMS = Fixtures.FUTHARK.resolve("programs");
  private static final Variant QUICK_TO_BUILD =
      Variant.PLAIN.withVariable("CFLAGS", "-O0 -std=c99");

  @TempDir static Path store;
  @TempDir Path folder;

  private final Runner runner = new Runner(new Store(store));

  @BeforeAll
  static void needsFuthark() {
    Fixtures.installed("futhark");
  }

  private Map<String, String> outcomes(Suite suite) {
    return Trials.outcomes(runner.run(suite, Trials.briefly().variants(List.of(QUICK_TO_BUILD))));
  }

  @Test
  @Tag("long")
  void keysAndOutcomesAreThoseOfFutharkBenchLessItsFaults() throws IOException {
    Map<String, Boolean> expected = new HashMap<>();
    for (String row : Iterables.skip(Files.readAllLines(PROGRAMS.resolve("NAMES.tsv")), 1)) {
      List<String> cells = Splitter.on('\t').splitToList(row);
      expected.put(cells.get(0) + " " + cells.get(1), cells.get(2).equals("ok"));
    }
    expected.put("progtag.fut #0 (\"1i32\")", true);
    expected.put("twoblocks.fut #0 (\"1i32\")", true);

    Map<String, String> outcomes =
        new HashMap<>(
            outcomes(Trials.suite(PROGRAMS, ".").ignoreFiles(Pattern.compile("slow|reduce"))));
    outcomes.putAll(
        outcomes(
            Trials.suite(PROGRAMS, "specfile.fut").specFile(PROGRAMS.resolve("specfile.spec"))));

    assertThat(Maps.transformValues(outcomes, "ok"::equals))
        .as("%s", outcomes)
        .containsExactlyInAnyOrderEntriesOf(expected);
  }

  @Test
  void aStatedOutputIsHeldToItsLargestElement() throws IOException {
    Fixtures.write(
        folder.resolve("p.fut"),
        "-- ==\n-- input { [1e6f32, 0f32, 0f32, 0f32] } output { [1e6f32, 1f32, 2f32, 3f32] }\nentry main (xs: []f32) = xs");

    assertThat(outcomes(Trials.suite(folder, ".")).values()).containsExactly("ok");
  }

  @Test
  void eachFailureSaysWhatIsWrong() {
    Map<String, String> outcomes = outcomes(Trials.suite(PROGRAMS, "failures.fut"));

    assertThat(outcomes.get("failures.fut wrong value"))
        .startsWith("wrong-output")
        .contains("2 of 3 elements differ");
    assertThat(outcomes.get("failures.fut run-time error"))
        .contains("out of bounds", "failures.fut:14");
    assertThat(outcomes.get("failures.fut input type"))
        .contains("main takes ([]i32, i64), but the input is ([]i32, i32)");
    assertThat(outcomes.get("failures.fut missing input"))
        .contains("failures.fut:11: no such file: data/absent.in");
    assertThat(outcomes.get("failures.fut malformed input"))
        .contains("bytes.txt:1:1: expected a value");
  }

  @Test
  @Tag("long")
  void aConsumedInputIsFreshInTheFirstCountedCall() {
    assertThat(
            Trials.outcomes(
                    runner.run(Trials.suite(PROGRAMS, "consume.fut"), Trials.briefly().minCalls(1)))
                .values())
        .containsExactly("ok");
  }

  @Test
  @Tag("long")
  void scriptsMayShareConsumeAndBuildValues() throws IOException {
    Fixtures.write(folder.resolve("with space/n.in"), "3 [1, 2, 3]");
    Fixtures.write(
        folder.resolve("with space/p.fut"),
        """
        type point = {x: i32, y: i32}
        entry mk (n: i64) = map i32.i64 (iota n)
        entry bump (xs: *[]i32) : *[]i32 = let x = xs[0] in xs with [0] = x + 1
        entry flip (p: point) : point = {x = p.y, y = p.x}
        -- ==
        -- script input { let a = mk 2 in (a, a) } output { [1, 1] }
        -- script input { let a = mk 2 let b = bump a in (b, a) } output { [2, 1] }
        -- script input { let (n, xs) = $loaddata "n.in" in (xs, mk n) } output { [2, 2, 3] }
        -- script input { (mk 2, $restore "[]i32" "missing") }
        entry main (xs: *[]i32) (ys: []i32) = let x = xs[0] + ys[0] + 1 in xs with [0] = x
        -- ==
        -- entry: same
        -- script input { (flip {x=1, y=2}).x } output { 2 }
        entry same (x: i32) = x
        """);

    assertThat(outcomes(Trials.suite(folder, ".")).values())
        .map(outcome -> outcome.split(":", 2)[0])
        .containsExactly("ok", "ok", "ok", "data", "ok");
  }

  @Test
  @Tag("long")
  void theLaterDialectIsFoundAndItsTupleTakenApart() throws IOException {
    Fixtures.write(
        folder.resolve("p.fut"),
        """
        type pair = (i32, f32)
        entry mk (x: i32) : pair = (x, 2)
        -- ==
        -- input { 1 1f32 } output { 2 1f32 }
        -- script input { mk 4 } output { 5 2f32 }
        -- "wrong" input { 1 1f32 } output { 2 3f32 }
        entry main (x: i32) (y: f32) : pair = (x + 1, y)
        """);
    List<String> sent = new CopyOnWriteArrayList<>();
    Progress log =
        new Progress() {
          @Override
          public void detail(String message) {
            sent.add(message);
          }
        };
    Suite suite =
        Trials.suite(folder, "p.fut")
            .runner(Trials.RUNNERS.resolve("later-dialect-runner").toString());

    assertThat(
            Trials.outcomes(
                    new Runner(new Store(store), new Backends(), log, Clock.systemUTC())
                        .run(suite, Trials.briefly()))
                .values())
        .map(outcome -> outcome.split(": expected", 2)[0])
        .containsExactly("ok", "ok", "wrong-output: wrong result: value #1");
    assertThat(sent)
        .containsOnlyOnce("> outputs main")
        .anyMatch(line -> line.startsWith("> project"));
  }

  @Test
  @Tag("long")
  void multicoreRunsAndHonoursItsOwnTags() {
    RunOptions options = Trials.briefly().variants(List.of(Variant.PLAIN.withBackend("multicore")));

    assertThat(Trials.outcomes(runner.run(Trials.suite(PROGRAMS, "tags.fut"), options)))
        .containsEntry("tags.fut #3 (\"4i32\")", "ok")
        .doesNotContainKey("tags.fut #4 (\"5i32\")");
  }

  @Test
  @Tag("long")
  void openClIsCheckedNamedByItsDeviceAndProfiledWithoutStartUpEvents() throws IOException {
    Fixtures.require(Files.exists(Path.of("/etc/OpenCL/vendors/pocl.icd")), "PoCL");
    // PoCL 3.1 gets reductions wrong with larger work groups.
    Variant opencl =
        QUICK_TO_BUILD
            .withBackend("opencl")
            .withServerOptions(List.of("--default-thread-block-size=1"));

    RunResult result =
        runner.run(
            Trials.suite(PROGRAMS, "kernels.fut").cacheExtension("cache"),
            Trials.briefly().variants(List.of(opencl)).profile(true));

    assertThat(Trials.outcomes(result).values()).containsExactly("ok");
    assertThat(result.run().measurements())
        .extracting(m -> m.series().metric())
        .contains("memory.device", "size", "compile-time");
    assertThat(result.run().measurements())
        .allMatch(m -> m.machine().length() > result.run().machine().name().length());
    try (InputStream profile = Iterables.getOnlyElement(result.run().attachments()).open()) {
      assertThat(new String(profile.readAllBytes(), UTF_8))
          .contains("main.seg")
          .doesNotContain("builtin#replicate");
    }
  }

  @Test
  @Tag("long")
  void aTimeOutCostsOnlyItsOwnDataset() throws IOException {
    Fixtures.write(
        folder.resolve("slow.fut"),
        Files.readString(PROGRAMS.resolve("slow.fut")).replace("600000000", "600000000000"));

    assertThat(outcomes(Trials.suite(folder, "slow.fut").timeout(Duration.ofSeconds(2))).values())
        .map(outcome -> outcome.split(":", 2)[0])
        .containsExactly("timeout", "ok", "ok");
  }

  @Test
  @Tag("long")
  void eachFaultFailsItsOwnBenchmarkAndLeavesNoProcess() throws IOException {
    List<String> entries = List.of("crash", "flood", "chatter", "cut", "main");
    Fixtures.write(
        folder.resolve("faults.fut"),
        "-- ==\n-- entry: "
            + String.join(" ", entries)
            + "\n-- \"a\" input { 1 }\n-- \"b\" input @ gone.in.gz\n-- \"c\" input { 1 } output @ gone.out\n"
            + entries.stream()
                .map(entry -> "entry " + entry + " (x: i32) = x\n")
                .collect(joining()));
    Fixtures.write(folder.resolve("bad-block.fut"), "-- ==\n-- input { 1\nentry main (x: i32) = x");
    Fixtures.write(
        folder.resolve("bad-type.fut"),
        "-- ==\n-- \"a\" input { 1 }\nentry main (x: i32) : bool = x");

    Map<String, String> outcomes =
        outcomes(
            Trials.suite(folder, ".").runner(Trials.RUNNERS.resolve("faulty-runner").toString()));

    assertThat(outcomes.get("faults.fut:crash a"))
        .startsWith("crash")
        .contains("SIGSEGV", "last words");
    assertThat(outcomes.get("faults.fut:flood a")).startsWith("flood").contains("stderr");
    assertThat(outcomes.get("faults.fut:chatter a")).startsWith("flood").contains("stdout");
    assertThat(outcomes.get("faults.fut:cut a")).startsWith("crash").contains("status 3");
    assertThat(outcomes.get("faults.fut a")).isEqualTo("ok");
    assertThat(outcomes.get("faults.fut b")).contains("no such file: gone.in.gz");
    assertThat(outcomes.get("faults.fut c")).contains("no such file: gone.out");
    assertThat(outcomes.get("bad-block.fut")).startsWith("test-block").contains("bad-block.fut:2:");
    assertThat(outcomes.get("bad-type.fut a")).startsWith("compile").contains("bad-type.fut:3:");
    assertThat(ProcessHandle.current().descendants()).isEmpty();
    assertThat(store.resolve("work")).isEmptyDirectory();
  }

  @Test
  @Tag("long")
  void tuningFilesAreUsedUnlessTurnedOff() throws IOException {
    Files.copy(PROGRAMS.resolve("progtag.fut"), folder.resolve("progtag.fut"));
    Fixtures.write(folder.resolve("progtag.fut.tuning"), "nope=1\n");

    assertThat(outcomes(Trials.suite(folder, ".")).values())
        .singleElement()
        .asString()
        .contains("nope");
    assertThat(outcomes(Trials.suite(folder, ".").tuningExtension(null)).values())
        .containsExactly("ok");
  }

  @Test
  @Tag("long")
  void argumentsHoldEqualDataUnlessSeedsAreDistinct() throws IOException {
    Fixtures.write(
        folder.resolve("p.fut"),
        "-- ==\n-- random input { [9]u32 [9]u32 } output { true }\nentry main (a: [9]u32) (b: [9]u32) = a == b");

    assertThat(outcomes(Trials.suite(folder, ".")).values()).containsExactly("ok");
    assertThat(outcomes(Trials.suite(folder, ".").distinctSeeds(true)).values())
        .singleElement()
        .asString()
        .contains("got false");
  }
}
