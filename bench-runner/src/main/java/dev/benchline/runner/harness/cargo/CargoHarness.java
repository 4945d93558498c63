package dev.benchline.runner.harness.cargo;

import static java.util.Objects.requireNonNull;

import dev.benchline.core.JsonFields;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Harness;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.Shim;
import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds the targets that use criterion or libtest. The variant's flags go to {@code rustc}. */
public final class CargoHarness implements Harness {
  private static final SourceSearch BENCHMARKS =
      SourceSearch.of(
          ".*\\.rs", "\\bcriterion_(main|group)!|\\bCriterion::default\\b|^\\s*#\\[bench\\]");
  private static final SourceSearch LIBTEST =
      SourceSearch.of(".*\\.rs", "^\\s*#\\[bench\\]|^\\s*#!\\[feature\\(.*\\btest\\b");

  @Override
  public String description() {
    return "a Cargo project with benchmarks";
  }

  @Override
  public boolean recognises(Path folder) {
    return Files.isRegularFile(folder.resolve("Cargo.toml")) && BENCHMARKS.findsAnyIn(folder);
  }

  @Override
  public boolean holdsBenchmarks(Path file) {
    return file.toString().contains("/benches/") && BENCHMARKS.matches(file);
  }

  @Override
  public List<String> setUpCommands(Path folder) {
    // A change to PATH would last for one step only.
    return List.of(
        "command -v cargo || (curl --proto =https --silent --fail https://sh.rustup.rs | sh -s -- -y --profile minimal && ln -s ~/.cargo/bin/* /usr/local/bin)");
  }

  @Override
  public List<BenchmarkSet> build(HarnessSide side) throws BenchmarkFailure {
    Cargo cargo = new Cargo(side);
    Map<JsonFields, List<String>> selections = new LinkedHashMap<>();
    for (JsonFields crate : cargo.ownCrates()) {
      List<String> targets =
          crate.objects("targets").stream().flatMap(target -> select(target, cargo, side)).toList();
      if (!targets.isEmpty()) {
        selections.put(crate, targets);
      }
    }
    List<BenchmarkSet> sets = new ArrayList<>();
    for (Cargo.Built built : cargo.build(selections)) {
      Command run =
          side.command(List.of(built.executable().toString(), "--bench"))
              .then(side.variant().serverOptions())
              .in(built.crateFolder())
              .with(Map.of("CARGO_MANIFEST_DIR", built.crateFolder().toString()));
      if (Elf.holdsText(built.executable(), "CRITERION_")) {
        Command failingOnExit =
            Shim.preloaded(CriterionTarget.class, "fail_on_exit.c", run, side)
                .with(Map.of("BENCHLINE_LISTED", built.executable().toString()));
        sets.add(
            new CriterionTarget(
                built.name(), run, failingOnExit.environment(), cargo.hasCriterionBefore04()));
      } else if (Elf.holdsText(built.executable(), "RUST_TEST_THREADS")) {
        sets.add(
            new LibtestTarget(
                built.name(),
                run,
                Shim.preloaded(LibtestTarget.class, "libtest_clock.c", run, side),
                new HashSet<>()));
      } else {
        side.warn(
            built.name()
                + " uses neither criterion nor libtest, and is left out; measure it with --build and --run");
      }
    }
    return sets;
  }

  /**
   * The options of {@code cargo bench} that build a target, if it has benchmarks that this
   * toolchain can build.
   */
  private static Stream<String> select(JsonFields target, Cargo cargo, HarnessSide side) {
    Path source = Path.of(target.text("src_path"));
    List<String> kinds = target.texts("kind");
    boolean isBench = kinds.contains("bench");
    boolean usesLibtest =
        isBench
            ? LIBTEST.matches(source)
            : kinds.stream().anyMatch(kind -> kind.endsWith("lib"))
                && SourceSearch.of(".*\\.rs", "^\\s*#\\[bench\\]")
                    .findsAnyIn(requireNonNull(source.getParent()));
    if (usesLibtest && !cargo.allowsUnstable()) {
      side.warn(
          "the libtest benchmarks of "
              + target.text("name")
              + " need a nightly toolchain, and are left out; set RUSTUP_TOOLCHAIN=nightly to run them");
      return Stream.empty();
    }
    return isBench
        ? Stream.concat(
            Stream.of("--bench=" + target.text("name")),
            target.texts("required-features").stream().map(feature -> "--features=" + feature))
        : usesLibtest ? Stream.of("--lib") : Stream.empty();
  }
}
