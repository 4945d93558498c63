package dev.benchline.runner.harness.go;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Collections2;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.benchline.core.tool.go.GoResults;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.BrokenSet;
import dev.benchline.runner.harness.EarlyExit;
import dev.benchline.runner.harness.Harness;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.OwnCommand;
import dev.benchline.runner.harness.SharedProcess;
import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Builds a test executable for each package that has benchmarks, in every module. The variant's
 * flags go to {@code go test}.
 */
public final class GoHarness implements Harness {
  private static final SourceSearch BENCHMARKS =
      SourceSearch.of("[^_.].*_test\\.go", "^\\s*func\\s+Benchmark(?![a-z])");
  private static final Pattern CONSTRAINT = Pattern.compile("(?m)^//go:build (.*\\S)");
  private static final Pattern LISTED = Pattern.compile("(?mU)Benchmark\\w*$");

  @Override
  public String description() {
    return "a Go module with benchmarks";
  }

  @Override
  public boolean recognises(Path folder) {
    return benchmarkFiles(folder).findAny().isPresent();
  }

  /** Go passes over the folders whose names start with an underscore. */
  private static Stream<Path> benchmarkFiles(Path folder) {
    return BENCHMARKS
        .in(folder)
        .filter(file -> !("/" + folder.relativize(file)).contains("/_"))
        .filter(file -> SourceSearch.enclosing(file, "go.mod", folder).isPresent());
  }

  @Override
  public boolean holdsBenchmarks(Path file) {
    return BENCHMARKS.matches(file);
  }

  @Override
  public List<String> debianPackages(Path folder) {
    return List.of("golang-go");
  }

  @Override
  public List<BenchmarkSet> build(HarnessSide side) throws BenchmarkFailure {
    Command go = go(side);
    side.usedVersion(side.ask(go.then(List.of("version"))));
    List<Path> files = benchmarkFiles(side.folder()).toList();
    List<BenchmarkSet> sets = new ArrayList<>();
    for (GoModule module : GoModule.holding(files, go, side)) {
      Set<Path> leftOut = new LinkedHashSet<>(Collections2.filter(files, module::holds));
      try {
        for (GoModule.GoPackage one : module.packages()) {
          if (leftOut.removeAll(one.testFiles())) {
            sets.addAll(functions(module, one, side));
          }
        }
        leftOut.forEach(file -> side.warn(whyLeftOut(file, side)));
      } catch (BenchmarkFailure e) {
        if (leftOut.size() == files.size()) {
          throw e;
        }
        sets.add(new BrokenSet(side.folder().relativize(module.go().folder()) + "/go.mod", e));
      }
    }
    return sets;
  }

  @Override
  public List<OwnCommand> ownCommands(HarnessSide side, Path results) throws BenchmarkFailure {
    // Go matches each level of a name by itself, so only a filter of whole functions is the same.
    String functions =
        SourceSearch.portable(side.filter())
            .filter(text -> text.matches("\\^[\\w]*(\\([\\w|]+\\))?"))
            .orElse(".");
    return GoModule.holding(benchmarkFiles(side.folder()).toList(), go(side), side).stream()
        .map(
            module ->
                new OwnCommand(
                    "",
                    module
                        .go()
                        .then(List.of("test", "-run=^$", "-bench=" + functions, "-timeout=0"))
                        .then(side.variant().flags())
                        .then(List.of("./...")),
                    List.of(OwnCommand.Output.printed(GoResults.NAME))))
        .toList();
  }

  private static Command go(HarnessSide side) throws BenchmarkFailure {
    return side.command(
        List.of(
            side.tools()
                .require("go", side.variant(), "Install Go (Debian: apt install golang-go)")
                .toString()));
  }

  private static List<BenchmarkSet> functions(
      GoModule module, GoModule.GoPackage one, HarnessSide side) {
    try {
      Command executable = module.build(one);
      Command lister = executable.then(List.of("-test.list=^Benchmark"));
      List<String> listed =
          LISTED.matcher(side.ask(lister)).results().map(MatchResult::group).distinct().toList();
      if (listed.isEmpty()
          && !side.ask(executable.then(List.of("-test.run=^$"))).contains("PASS")) {
        throw EarlyExit.before("Go printed PASS");
      }
      List<String> picked =
          listed.stream()
              .filter(
                  function -> side.filter().map(filter -> mayPick(filter, function)).orElse(true))
              .toList();
      boolean isSlow =
          side.agreed(
              "start of " + one.importPath(), picked.size() > 1 && isSlowToStart(lister, side));
      return Lists.partition(picked, isSlow ? Integer.MAX_VALUE : 1).stream()
          .<BenchmarkSet>map(
              functions ->
                  new GoFunctions(
                      one.importPath(), functions, isSlow, executable, processors(side), side))
          .toList();
    } catch (BenchmarkFailure e) {
      return List.of(new BrokenSet(one.importPath(), e));
    }
  }

  /** Listing runs TestMain. The other side may be compiling, so it gets a second chance. */
  private static boolean isSlowToStart(Command lister, HarnessSide side) throws BenchmarkFailure {
    for (int attempt = 0; attempt < 2; attempt++) {
      Stopwatch watch = Stopwatch.createStarted();
      side.ask(lister);
      if (watch.elapsed().toNanos() < SharedProcess.SLOW_START_NANOS) {
        return false;
      }
    }
    return true;
  }

  /** Whether the filter can match the function's name, or a sub-benchmark's that starts with it. */
  private static boolean mayPick(Pattern filter, String function) {
    Matcher matcher = filter.matcher(function);
    return matcher.find() || matcher.hitEnd();
  }

  private static String whyLeftOut(Path file, HarnessSide side) {
    Matcher constraint = CONSTRAINT.matcher(SourceSearch.text(file));
    return "the benchmarks of "
        + side.folder().relativize(file)
        + " are left out, since Go builds that file only for "
        + (constraint.find()
            ? '"' + constraint.group(1) + "\"; to give a tag, set GOFLAGS=-tags=TAG"
            : "another system");
  }

  private static int processors(HarnessSide side) {
    return side.variant()
        .variable("GOMAXPROCS")
        .map(Ints::tryParse)
        .filter(count -> count > 0)
        .orElse(Runtime.getRuntime().availableProcessors());
  }
}
