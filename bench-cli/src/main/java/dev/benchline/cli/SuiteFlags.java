package dev.benchline.cli;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.benchline.app.Settings;
import dev.benchline.app.SuiteRequest;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.Glob;
import dev.benchline.core.Progress;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.check.Tolerance;
import dev.benchline.runner.measure.Suite;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The flags that choose, build, start and check benchmarks. Most are those of {@code futhark
 * bench}.
 */
final class SuiteFlags implements SettingFlags {
  @Parameters(
      paramLabel = "PATH",
      description =
          "Source files, folders to search, and names of [commands]. Default: all that benchline.toml lists, else the benchmarks that the project is found to have.")
  List<String> paths = new ArrayList<>();

  @Option(
      names = "--filter",
      paramLabel = "REGEX",
      description = "Take only the benchmarks in whose name this is found.")
  @Nullable Pattern filter;

  @Option(
      names = "--run",
      paramLabel = "COMMAND",
      description = "Time this shell command, in each side's own copy of the project.")
  @Nullable String run;

  @Option(
      names = "--build",
      paramLabel = "COMMAND",
      description = "First build each side with this shell command.")
  String build = "";

  @Option(
      names = "--harness",
      paramLabel = "NAME",
      description =
          "Take the benchmarks of go, cargo, cmake, meson, jmh or pytest, whatever else the project has.")
  @Nullable String harness;

  @Option(
      names = {"--compiler", "--futhark"},
      paramLabel = "PROGRAM",
      description = "The compiler under test. Default: the backend's, on PATH.")
  String compiler = "";

  @Option(
      names = "--pass-compiler-option",
      paramLabel = "OPTION",
      description = "Give this option to the compiler.")
  List<String> compilerOptions = new ArrayList<>();

  @Option(
      names = {"-p", "--pass-option"},
      paramLabel = "OPTION",
      description = "Give this option to each server.")
  List<String> serverOptions = new ArrayList<>();

  @Option(
      names = {"-e", "--entry-point"},
      paramLabel = "NAME",
      description = "Take only this entry point.")
  @Nullable String entry;

  @Option(
      names = "--dataset",
      paramLabel = "NAME",
      description = "Take only this dataset; * stands for any text.")
  String dataset = "*";

  @Option(
      names = "--exclude-case",
      paramLabel = "TAG",
      description = "Leave out programs and cases with this tag.")
  List<String> excludedTags = new ArrayList<>();

  @Option(
      names = "--ignore-files",
      paramLabel = "REGEX",
      description = "Leave out files in whose path this is found.")
  List<Pattern> ignoredFiles = new ArrayList<>();

  @Option(
      names = "--spec-file",
      paramLabel = "FILE",
      description = "Take the test block from this file.")
  @Nullable Path specFile;

  @Option(
      names = "--tolerance",
      paramLabel = "MODE",
      description =
          "For floats: typical:0.002 (the default), scaled:AMOUNT, relative:AMOUNT or exact.")
  @Nullable String tolerance;

  @Option(
      names = "--reference-compiler",
      paramLabel = "PROGRAM",
      description =
          "The compiler that makes \"auto output\". Default: the one under test; in ab and bisect, the base's result stands for it.")
  @Nullable String referenceCompiler;

  @Option(
      names = "--distinct-seeds",
      description = "Give each argument of a random input its own seed in .fut files too.")
  boolean distinctSeeds;

  @Option(
      names = "--same-suite",
      description =
          "Run the working tree's benchmarks against each revision's code, in place of its own.")
  boolean sameSuite;

  @Option(
      names = "--cold-cache",
      description = "Empty the caches before every call; this is a variant of its own.")
  boolean coldCache;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "For all the calls of one dataset; 0 for none. Default: 3600.")
  @Nullable Duration timeout;

  @Option(
      names = "--compile-timeout",
      paramLabel = "SECONDS",
      description = "For one program; 0 for none. Default: 3600.")
  @Nullable Duration compileTimeout;

  @Option(
      names = "--concurrency",
      converter = FlagValues.Positive.class,
      paramLabel = "N",
      description = "How many programs to compile at once. Default: one for each core.")
  @Nullable Integer concurrency;

  @Option(
      names = "--skip-compilation",
      description = "Use the server that lies beside each program.")
  boolean skipCompilation;

  @Option(
      names = "--runner",
      paramLabel = "PROGRAM",
      description = "Start each server through this program.")
  String runner = "";

  @Option(
      names = "--pass-env",
      split = ",",
      paramLabel = "NAME",
      description =
          "Let builds and benchmarks inherit this variable, although it is a token of GitHub or GitLab.")
  List<String> passedVariables = new ArrayList<>();

  @Option(
      names = "--tuning",
      paramLabel = "EXTENSION",
      description = "Use PROGRAM.EXTENSION as the tuning file. Default: tuning.")
  String tuning = "tuning";

  @Option(names = "--no-tuning", description = "Use no tuning files.")
  boolean noTuning;

  @Option(
      names = "--cache-extension",
      paramLabel = "EXTENSION",
      description = "Let servers cache their GPU kernels, in the store.")
  @Nullable String cacheExtension;

  @Option(
      names = {"-v", "--verbose"},
      description = "Print each command that is run or sent.")
  boolean[] verbose = {};

  Progress progress(Context context) {
    return context.outputs().progress(verbose.length > 0);
  }

  String[] paths() {
    return paths.toArray(String[]::new);
  }

  /** Also keeps the command's outputs off the files of the benchmarks. */
  void fill(SuiteRequest<?> request, Context context) {
    if (run != null) {
      request.command(build, run);
    } else if (!build.isEmpty()) {
      throw new BenchlineException("--build needs --run, the command to time");
    }
    request
        .harness(harness)
        .coldCache(coldCache)
        .common(
            Variant.PLAIN
                .withCompiler(compiler)
                .withFlags(compilerOptions)
                .withServerOptions(serverOptions))
        .suite(suite -> adjust(suite, context.environment()));
    context.outputFiles().protect(() -> context.benchline().filesOf(request));
  }

  private void adjust(Suite suite, Environment environment) {
    suite
        .onlyDatasets(new Glob(dataset))
        .sameSuite(sameSuite)
        .distinctSeeds(distinctSeeds)
        .skipCompilation(skipCompilation)
        .tuningExtension(noTuning ? null : CharMatcher.is('.').trimLeadingFrom(tuning));
    passedVariables.forEach(suite::passVariable);
    excludedTags.forEach(suite::excludeTag);
    ignoredFiles.forEach(suite::ignoreFiles);
    Optional.ofNullable(tolerance)
        .ifPresent(
            text -> suite.tolerance(new Tolerance.Rule(Glob.ANY, Glob.ANY, Tolerance.parse(text))));
    Optional.ofNullable(filter).ifPresent(suite::filter);
    Optional.ofNullable(entry).ifPresent(suite::onlyEntry);
    Optional.ofNullable(specFile).map(environment::locate).ifPresent(suite::specFile);
    Optional.ofNullable(referenceCompiler).ifPresent(suite::referenceCompiler);
    Optional.ofNullable(timeout).ifPresent(suite::timeout);
    Optional.ofNullable(compileTimeout).ifPresent(suite::compileTimeout);
    Optional.ofNullable(concurrency).ifPresent(suite::concurrency);
    Optional.ofNullable(cacheExtension).ifPresent(suite::cacheExtension);
    Optional.ofNullable(Strings.emptyToNull(runner)).ifPresent(suite::runner);
  }

  @Override
  public void applyTo(Settings settings, Context context) {
    settings.progress(progress(context));
    paths.stream().findFirst().map(Path::of).ifPresent(settings::projectOf);
  }
}
