package dev.benchline.runner.measure;

import dev.benchline.core.Progress;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunKeeper;
import dev.benchline.core.store.Journal;
import dev.benchline.core.store.Store;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.process.Exits;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Builds, measures and checks a suite. */
public final class Runner {
  private static final DateTimeFormatter ID_TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final Store store;
  private final Backends backends;
  private final Progress progress;
  private final Clock clock;
  private final Jobs jobs = new Jobs();

  /** Uses the built-in backends, and shows no progress. */
  public Runner(Store store) {
    this(store, new Backends(), Progress.SILENT, Clock.systemUTC());
  }

  /** Builds and inputs are cached in {@code store}, whether or not runs are recorded. */
  public Runner(Store store, Backends backends, Progress progress, Clock clock) {
    this.store = store;
    this.backends = backends;
    this.progress = progress;
    this.clock = clock;
  }

  /**
   * Measures, and records nothing. A benchmark that fails is a result.
   *
   * @throws BenchlineException if nothing is selected, or no compiler is there
   */
  public RunResult run(Suite suite, RunOptions options) {
    Plan plan = plan(suite, options);
    Run run =
        jobs.run(
            store,
            progress,
            bench ->
                new RunJob(
                        suite, plan, options, backends, bench, header(suite, options), step -> {})
                    .run());
    return new RunResult(run, plan.typedNames());
  }

  /** Measures and records. Should this process die, what it had finished is recovered later. */
  public RunResult run(Suite suite, RunOptions options, RunKeeper keeper) {
    Plan plan = plan(suite, options);
    return new RunResult(
        jobs.run(store, progress, bench -> record(suite, plan, options, bench, keeper)),
        plan.typedNames());
  }

  /**
   * Kills this runner's processes, from any thread. A run in progress returns what it had finished,
   * marked as interrupted, and so does any later one.
   */
  public void cancel() {
    jobs.cancel();
  }

  private Plan plan(Suite suite, RunOptions options) {
    Plan plan = new Plan(suite, Path.of(""), suite.root, options.variants, backends);
    if (plan.isEmpty()) {
      throw plan.nothingSelected();
    }
    return plan;
  }

  private Run record(
      Suite suite, Plan plan, RunOptions options, Workbench bench, RunKeeper keeper) {
    Journal journal = new Journal(bench.workspace());
    Run run =
        new RunJob(suite, plan, options, backends, bench, header(suite, options), journal::append)
            .run();
    Run.Builder reported = run.toBuilder();
    if (!run.measurements().isEmpty()) {
      keeper.keep(run).forEach(reported::warn);
    }
    journal.discard();
    return reported.build();
  }

  private Run header(Suite suite, RunOptions options) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    Map<String, String> settings = new HashMap<>();
    settings.put("minCalls", Integer.toString(options.minCalls));
    settings.put("minTime", Exits.seconds(options.minTime));
    settings.put("seeds", suite.distinctSeeds ? "distinct" : "equal");
    Optional.ofNullable(options.settlingTime)
        .ifPresent(time -> settings.put("settlingTime", Exits.seconds(time)));
    Optional.ofNullable(suite.runner).ifPresent(runner -> settings.put("runner", runner));
    Optional.ofNullable(suite.tuningExtension)
        .ifPresent(extension -> settings.put("tuning", extension));
    return Run.builder(
            ID_TIME.format(now) + "-" + UUID.randomUUID().toString().substring(0, 8),
            Run.OWN_TOOL,
            now)
        .revision(options.revision)
        .machine(suite.machine())
        .settings(settings)
        .build();
  }
}
