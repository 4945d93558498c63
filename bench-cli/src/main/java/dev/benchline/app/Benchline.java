package dev.benchline.app;

import static java.util.Objects.requireNonNullElse;

import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.bisect.Bisection;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.Environment;
import dev.benchline.core.Internal;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.result.Run;
import dev.benchline.core.store.Store;
import dev.benchline.report.Report;
import dev.benchline.report.Reporter;
import dev.benchline.report.view.AbView;
import dev.benchline.report.view.BisectionView;
import dev.benchline.report.view.ComparisonView;
import dev.benchline.report.view.RunView;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.measure.RunResult;
import dev.benchline.runner.source.SideFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A project with its configuration, its store and the plug-ins. Each method does what the command
 * of that name does, and typed paths start from the folder that was opened. A benchmark that fails
 * is a result. Bad input is a {@link BenchlineException} whose message is meant for the user.
 */
public final class Benchline {
  private final Services services;

  private Benchline(Services services) {
    this.services = services;
  }

  public static Benchline open(Path folder) {
    return open(folder, new Settings());
  }

  /** Nothing is read until a method needs it. */
  public static Benchline open(Path folder, Settings settings) {
    return new Benchline(
        new Services(
            new Environment(
                SideFiles.realPath(folder), settings.variables, settings.clock, settings.executor),
            settings));
  }

  /** Builds, measures, checks and records. */
  public RunResult run(RunRequest request) {
    return new Running(services, request).one();
  }

  /** Runs each commit of a range {@code A..B}, oldest first. */
  public List<Run> runEach(RunRequest request, String range) {
    return new Running(services, request).each(range);
  }

  /** Compares two builds in alternation. */
  public AbResult ab(AbRequest request) {
    return new AbComparing(services, request).compare();
  }

  /**
   * Compares commands in alternation. The result is stored only if the settings or {@code
   * BENCHLINE_STORE} name a store.
   */
  public AbResult vs(VsRequest request) {
    return new Versus(services, request).compare();
  }

  /** Finds the commit behind a regression. */
  public Bisection bisect(BisectRequest request) {
    try (Bisecting bisecting = new Bisecting(services, request)) {
      return bisecting.search();
    }
  }

  /** Gets a program's pass timings, IR, fusion graph and final code. */
  public CompilerCapture capture(CaptureRequest request) {
    Path folder =
        requireNonNullElse(
            request.into, Path.of(Path.of(request.paths.get(0)).getFileName() + ".capture"));
    SideWords side = new SideWords("--with", request.with);
    return services
        .runner()
        .capturer()
        .capture(
            services.suite(request, request.paths),
            side.source(services.environment),
            side.variant(request.choice()),
            request.options,
            services.environment.locate(folder));
  }

  /**
   * Reports a results file, a recorded revision, a run or an {@code ab} result by its id, or the
   * files of several shards.
   */
  public Report show(List<String> names) {
    return services.linked(new Comparing(services).show(names));
  }

  /**
   * Compares two results files, recorded revisions or runs. With a null base, it is found in
   * history.
   */
  public Comparisons compare(@Nullable String base, String head) {
    Comparing comparing = new Comparing(services);
    return comparing.compare(
        Stream.ofNullable(base).toList(), comparing.find(head), services.settings.branch);
  }

  /**
   * Puts run files, {@code ab} results or another tool's results into history. If any cannot be
   * read, none is stored.
   */
  public Report record(List<String> files, Attribution attribution) {
    return new Recording(services, attribution).files(files);
  }

  /**
   * Puts pass timings into history. {@code benchmark} may be null for a capture, which knows its
   * program.
   */
  public Run recordPassTimes(
      String logs, boolean sum, @Nullable String benchmark, Attribution attribution) {
    return new Recording(services, attribution)
        .passTimes(logs, artifacts().passLogs(logs, sum), benchmark);
  }

  /**
   * For {@code history}, {@code changes}, {@code query}, {@code export}, {@code forget}, {@code
   * prune}, {@code site} and {@code sync}.
   */
  public Archive history() {
    return new Archive(services);
  }

  /** For {@code comment} and {@code post}. */
  public Comments comments() {
    return new Comments(services);
  }

  /** For {@code profile}, {@code passes} and {@code graph}. */
  public Artifacts artifacts() {
    return new Artifacts(services);
  }

  /** Says which backends work here, and how noisy the machine is. */
  public Checkup doctor() {
    return Checkup.ofMachine(services);
  }

  /**
   * Checks the servers of some benchmarks against the protocol. An empty {@code backend} is chosen
   * by extension.
   */
  public Checkup doctor(List<String> paths, String backend, Duration timeout) {
    return Checkup.ofServers(services, paths, backend, timeout);
  }

  /**
   * Runs the project's own benchmark command, and sets its times beside Benchline's. The request
   * chooses the harness, the benchmarks and the compiler. Nothing is recorded.
   */
  public Checkup crossCheck(RunRequest request) {
    return Checkup.ofHarnesses(services, request);
  }

  /** Drafts the configuration of a project, and the workflows unless {@code ci} is null. */
  public FirstFiles init(Path root, FirstFiles.@Nullable Ci ci) {
    return FirstFiles.of(services, services.environment.locate(root), ci);
  }

  public Report report(Run run) {
    return services.linked(RunView.of(run));
  }

  public Report report(List<Run> runs) {
    return services.linked(RunView.ofEach(runs));
  }

  public Report report(AbResult result) {
    return services.linked(AbView.of(result));
  }

  public Report report(Comparisons comparisons) {
    return services.linked(ComparisonView.of(comparisons));
  }

  public Report report(Bisection bisection) {
    return BisectionView.of(
        bisection,
        services
            .project()
            .repositoryFor("bisect")
            .subjects(
                Stream.concat(
                        bisection.candidates().stream(),
                        bisection.trials().stream()
                            .flatMap(trial -> Stream.of(trial.base(), trial.commit())))
                    .toList()));
  }

  /**
   * What writes a report as {@code text}, {@code markdown}, {@code html}, {@code json}, {@code
   * csv}, {@code xlsx} or a plug-in's format.
   */
  public Reporter reporter(String format) {
    return services.named(Reporter.class, "format", format);
  }

  public Store store() {
    return services.store();
  }

  /**
   * Kills the builds and benchmarks, from any thread. A workflow that is measuring returns what it
   * had finished, marked as interrupted. Any other, and any later one, throws {@link Cancelled}.
   */
  public void cancel() {
    services.cancel();
  }

  /** The sources and data of a request's benchmarks. */
  @Internal
  public Stream<Path> filesOf(SuiteRequest<?> request) {
    return services
        .suite(request, request.paths)
        .files(services.get(Backends.class), services.environment.folder());
  }

  /** Fails as the request would, without building anything. */
  @Internal
  public void check(SuiteRequest<?> request) {
    var unused = services.suite(request, request.paths);
    if (request instanceof RunRequest run) {
      new Running(services, run).options();
    }
  }

  /** Stores a run that was measured elsewhere. */
  @Internal
  public void keep(Run run) {
    services.attempt(() -> services.history().keep(run).forEach(services.settings.warnings));
  }
}
