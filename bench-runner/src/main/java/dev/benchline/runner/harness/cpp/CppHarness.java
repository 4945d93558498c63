package dev.benchline.runner.harness.cpp;

import com.google.common.base.Ascii;
import dev.benchline.core.Words;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.BrokenSet;
import dev.benchline.runner.harness.Harness;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Joins a build system to the frameworks that its programs turn out to have. */
public abstract class CppHarness implements Harness {
  protected abstract BuildSystem buildSystem(HarnessSide side) throws BenchmarkFailure;

  @Override
  public final boolean takesCFlags() {
    return true;
  }

  @Override
  public final boolean buildsTheSameAs(Harness other) {
    return other instanceof CppHarness;
  }

  @Override
  public final boolean holdsBenchmarks(Path file) {
    return CppSources.hasBenchmarks(file);
  }

  /** The Debian packages of the frameworks that a project uses. */
  protected static List<String> frameworkPackages(Path folder) {
    return Stream.of(
            Map.entry("libbenchmark-dev", CppSources.GOOGLE),
            Map.entry("catch2", CppSources.CATCH2))
        .filter(framework -> framework.getValue().findsAnyIn(folder))
        .map(Map.Entry::getKey)
        .toList();
  }

  @Override
  public final List<BenchmarkSet> build(HarnessSide side) throws BenchmarkFailure {
    BuildSystem system = buildSystem(side);
    BuildSystem.Configuration configuration = new OptionSearch(system, side::warn).find();
    List<String> unbuilt =
        SourceSearch.files(side.folder())
            .filter(file -> !CppSources.isHeader(file) && !configuration.sources().contains(file))
            .filter(CppSources::hasBenchmarks)
            .map(file -> side.folder().relativize(file).toString())
            .toList();
    String remedy =
        "If an option or a library is missing, give it in "
            + system.argumentsVariable()
            + "; a folder that is a project of its own is measured from there";
    if (configuration.programs().isEmpty()) {
      throw new BenchmarkFailure(
          Outcome.Cause.COMPILE,
          "the project is configured with no benchmark"
              + (unbuilt.isEmpty() ? "" : ", and does not build " + Words.list(unbuilt))
              + ". "
              + remedy
              + ". To configure the project yourself, give --build and --run");
    } else if (!unbuilt.isEmpty()) {
      side.warn(
          "the benchmarks of %s are left out, since no target builds them. %s"
              .formatted(Words.some(unbuilt, 20, ", "), remedy));
    }
    boolean areAllBuilt = buildsAll(configuration.programs(), system);
    List<BenchmarkSet> sets = new ArrayList<>();
    for (BuildSystem.Program program : configuration.programs()) {
      try {
        if (!areAllBuilt) {
          system.build(List.of(program));
        }
        sets.addAll(setsOf(program, system, side));
      } catch (BenchmarkFailure e) {
        sets.add(new BrokenSet(program.name(), e));
      }
    }
    return sets;
  }

  /** False if one of several does not compile, which need not take the others with it. */
  private static boolean buildsAll(List<BuildSystem.Program> programs, BuildSystem system)
      throws BenchmarkFailure {
    try {
      system.build(programs);
      return true;
    } catch (BenchmarkFailure e) {
      if (programs.size() == 1 || e.outcome().cause() != Outcome.Cause.COMPILE) {
        throw e;
      }
      return false;
    }
  }

  private static List<BenchmarkSet> setsOf(
      BuildSystem.Program program, BuildSystem system, HarnessSide side) throws BenchmarkFailure {
    Command run = program.command().then(side.variant().serverOptions());
    Path executable = side.tools().locate(Path.of(run.words().get(0)));
    if (Elf.isElf(executable) && GoogleBenchmarkTarget.isIn(executable)) {
      return List.of(GoogleBenchmarkTarget.of(program.name(), run, side));
    }
    List<BenchmarkSet> cases =
        Elf.isElf(executable) && Catch2Program.hasBenchmarksIn(executable)
            ? new Catch2Program(program.name(), run, side).cases()
            : List.of();
    if (!cases.isEmpty()) {
      return cases;
    }
    Optional<BenchmarkSet> whole = system.asWholeProcess(program);
    if (whole.isEmpty() && Ascii.toLowerCase(program.name()).contains("bench")) {
      side.warn(
          program.name()
              + " has no benchmark of Google Benchmark or Catch2, and is left out; measure it with --build and --run");
    }
    return whole.stream().toList();
  }
}
