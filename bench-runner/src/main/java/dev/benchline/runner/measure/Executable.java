package dev.benchline.runner.measure;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Hashes;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Toolchain;
import dev.benchline.core.result.Unit;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.NativeCode;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Once;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.process.Children;
import dev.benchline.runner.process.Locks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An external command of one checkout, under one variant. */
final class Executable {
  private final ExternalCommand command;
  private final Variant variant;
  private final Suite suite;
  private final Checkout checkout;
  private final Workbench bench;
  private final String machine;
  private final Map<String, String> environment;
  private final Path folder;
  private final Once<Path, Path> built = new Once<>();

  /** Claims the build folder until the job ends. */
  Executable(
      ExternalCommand command, Variant variant, Suite suite, Checkout checkout, Workbench bench) {
    this.command = command;
    this.variant = variant;
    this.suite = suite;
    this.checkout = checkout;
    this.bench = bench;
    this.machine = suite.machine().name();
    this.environment = environment(variant);
    // Build systems remember their flags and their source folder, so each of those gets its own.
    this.folder =
        bench
            .cache()
            .location(
                "commands",
                Hashes.of(
                    command, variant.name(), environment, checkout.root(), checkout.purpose()));
    bench.holdUntilClosed(
        bench
            .storeLocks()
            .hold(
                List.of(Locks.numberOf(folder.toString())),
                false,
                bench.children(),
                () ->
                    bench
                        .progress()
                        .note(
                            "Waiting for another Benchline that uses the build of "
                                + command.name())));
  }

  /** Flags and the compiler go where Make, CMake and Meson look for them. */
  private static Map<String, String> environment(Variant variant) {
    Map<String, String> variables = new TreeMap<>(variant.environment());
    String flags = String.join(" ", variant.flags());
    for (String name : List.of("CFLAGS", "CXXFLAGS")) {
      variables.put(
          name,
          (variant
                      .variable(name)
                      .orElse(String.join(" ", NativeCode.alignmentUnlessIn(variant.flags())))
                  + " "
                  + flags)
              .strip());
    }
    variables.put("BENCHLINE_FLAGS", flags);
    String compiler =
        variant.compiler().contains("/")
            ? Path.of(variant.compiler()).toAbsolutePath().toString()
            : variant.compiler();
    variables.put("BENCHLINE_COMPILER", compiler);
    if (!compiler.isEmpty()) {
      variables.put("CC", NativeCode.compilerFor(false, compiler));
      variables.put("CXX", NativeCode.compilerFor(true, compiler));
    }
    return variables;
  }

  String name() {
    return command.name();
  }

  Toolchain toolchain() {
    return new Toolchain(
        ExternalCommand.BACKEND,
        variant.name(),
        "",
        "",
        variant.flags(),
        variant.serverOptions(),
        Maps.filterKeys(environment, name -> !name.startsWith("BENCHLINE_")),
        "");
  }

  /**
   * Runs the build command once in each job: what is up to date is for the build system to know.
   */
  @CanIgnoreReturnValue
  Path build() throws BenchmarkFailure {
    return built.get(
        folder,
        () -> {
          checkout.compiler().get();
          folder.toFile().mkdirs();
          bench
              .children()
              .run(shell(command.build()), suite.compileTimeout)
              .require(Outcome.Cause.COMPILE, "the build command");
          return folder;
        });
  }

  /** Runs one process. Each measurement has one sample, or is a failure. */
  List<Measurement> sample() {
    return Attempt.of(this::run).orElse(failure -> List.of(whole(failure)));
  }

  private List<Measurement> run() throws BenchmarkFailure {
    build();
    Path printed = bench.workspace().newPath("output");
    Path written = bench.workspace().newPath("results.json");
    try {
      Command process =
          shell(command.run())
              .with(Map.of("BENCHLINE_RESULTS", written.toString()))
              .then(variant.serverOptions());
      Stopwatch watch = Stopwatch.createStarted();
      Children.Finished finished =
          bench
              .children()
              .run(
                  process,
                  suite.timeout,
                  command.results().isEmpty() ? Path.of("/dev/null") : printed);
      double nanos = (double) watch.elapsed().toNanos();
      finished.require(
          finished.timedOut() ? Outcome.Cause.TIMEOUT : Outcome.Cause.CRASH, "the command");
      return command.results().isEmpty()
          ? List.of(whole(new Outcome.Measured(Samples.of(nanos))))
          : read(Files.exists(written) ? written : printed);
    } finally {
      Workspace.delete(printed);
      Workspace.delete(written);
    }
  }

  private List<Measurement> read(Path file) throws BenchmarkFailure {
    List<Run> runs;
    try {
      runs =
          command.results().equals("auto")
              ? suite.resultFiles.read(file)
              : suite.resultFiles.read(file, command.results());
    } catch (BenchlineException e) {
      throw new BenchmarkFailure(
          Outcome.Cause.ERROR,
          String.valueOf(e.getMessage()).replace(file.toString(), "the command's output"));
    }
    List<Measurement> measurements =
        Run.merge(runs).measurements().stream()
            .filter(one -> suite.datasets.matches(one.series().label()))
            .map(this::asOneSample)
            .toList();
    if (measurements.isEmpty()) {
      throw new BenchmarkFailure(
          Outcome.Cause.DATA, "none of the command's results is named " + suite.datasets);
    }
    return measurements;
  }

  /** Repetitions inside one process share its luck, so their median is a single sample. */
  private Measurement asOneSample(Measurement read) {
    Series series =
        new Series(
            name(),
            read.series().label(),
            ExternalCommand.BACKEND,
            variant.name(),
            read.series().metric());
    Outcome outcome =
        read.median().isPresent()
            ? new Outcome.Measured(Samples.of(read.median().getAsDouble()))
            : read.outcome();
    return new Measurement(series, machine, read.unit(), outcome, Map.of());
  }

  private Measurement whole(Outcome outcome) {
    return new Measurement(
        new Series(name(), "", ExternalCommand.BACKEND, variant.name(), Series.TIME),
        machine,
        Unit.NANOSECONDS,
        outcome,
        Map.of());
  }

  private Command shell(String script) {
    return Command.shell(script, environment)
        .in(checkout.root())
        .with(Map.of("BENCHLINE_BUILD", folder.toString()));
  }
}
