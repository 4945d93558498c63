package dev.benchline.app;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.inject.TypeLiteral;
import dev.benchline.app.config.Config;
import dev.benchline.app.config.Project;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.explain.Explainer;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.RunFinder;
import dev.benchline.compare.review.ReviewInputs;
import dev.benchline.compare.verdict.Threshold;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.Glob;
import dev.benchline.core.git.Repository;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.result.ResultFiles;
import dev.benchline.core.result.ResultInputs;
import dev.benchline.core.result.Series;
import dev.benchline.core.store.Store;
import dev.benchline.report.Report;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.measure.Runner;
import dev.benchline.runner.measure.Suite;
import dev.benchline.runner.shard.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts that all workflows share. Each is made when it is first needed, so that reading a file
 * needs no project.
 */
final class Services {
  final Settings settings;
  final Environment environment;
  private final Supplier<Project> project;
  private final Supplier<Extensions> extensions;
  private final Supplier<History> history;
  private final Supplier<Runner> runner;
  private final Set<String> announced = new HashSet<>();
  private volatile boolean cancelled;
  private volatile @Nullable Runner started;

  Services(Environment environment, Settings settings) {
    this.settings = settings;
    this.environment = environment;
    project =
        Suppliers.memoize(
            () ->
                Project.find(
                    environment,
                    settings.projectOf,
                    settings.repository,
                    settings.store,
                    settings.machine));
    extensions = Suppliers.memoize(() -> Extensions.all(settings.plugins));
    history = Suppliers.memoize(() -> new History(store(), settings.warnings));
    runner =
        Suppliers.memoize(
            () ->
                new Runner(
                    store(),
                    get(Backends.class).withFirst(config().backends()),
                    settings.progress,
                    environment,
                    extensions));
  }

  Project project() {
    return project.get();
  }

  Config config() {
    return project().config();
  }

  Store store() {
    return project().store();
  }

  @Nullable Repository repository() {
    return project().repository().orElse(null);
  }

  Extensions extensions() {
    return extensions.get();
  }

  <T> T get(Class<T> type) {
    return extensions().get(type);
  }

  /**
   * One of an extension point's, by a name that the user typed. {@code kind} is the word for them.
   */
  <T> T named(Class<T> point, String kind, String name) {
    Map<String, T> all = extensions().named(TypeLiteral.get(point));
    T found = all.get(name.toLowerCase(Locale.ROOT));
    if (found == null) {
      throw new BenchlineException(
          "unknown "
              + kind
              + " \""
              + name
              + "\"; the "
              + kind
              + (kind.endsWith("s") ? "es" : "s")
              + " are "
              + String.join(", ", all.keySet()));
    }
    return found;
  }

  History history() {
    return history.get();
  }

  Runner runner() {
    return cancellable(runner.get());
  }

  /** Spares a command that compiles nothing the time to find the backends. */
  Runner runnerWithoutBackends(Store store) {
    return cancellable(
        new Runner(store, new Backends(Map.of()), settings.progress, environment, extensions));
  }

  private Runner cancellable(Runner made) {
    started = made;
    if (cancelled) {
      made.cancel();
    }
    return made;
  }

  void cancel() {
    cancelled = true;
    Optional.ofNullable(started).ifPresent(Runner::cancel);
  }

  boolean isCancelled() {
    return cancelled;
  }

  Explainer explainer() {
    return new Explainer(settings.progress, extensions());
  }

  ResultInputs inputs() {
    return inputs(settings.inputFormat);
  }

  ResultInputs inputs(@Nullable String format) {
    return new ResultInputs(
        get(ResultFiles.class),
        format,
        Stream.concat(settings.higherIsBetter.stream(), config().higherIsBetter().stream())
            .map(Glob::new)
            .toList(),
        Stream.concat(settings.lowerIsBetter.stream(), config().lowerIsBetter().stream())
            .map(Glob::new)
            .toList(),
        environment);
  }

  RunFinder finder() {
    return new RunFinder(inputs(), history(), repository());
  }

  Thresholds thresholds() {
    List<Thresholds.Rule> rules = new ArrayList<>();
    for (String limit : settings.thresholds) {
      int equals = limit.lastIndexOf('=');
      Glob metric = new Glob(equals < 0 ? Series.TIME : limit.substring(0, equals));
      rules.add(
          new Thresholds.Rule(
              Glob.ANY, Glob.ANY, metric, Threshold.parse(limit.substring(equals + 1))));
    }
    rules.addAll(config().thresholds());
    return new Thresholds(rules, config().intentions());
  }

  /** The suite of a request, with what the project adds. */
  Suite suite(SuiteRequest<?> request, List<String> paths) {
    Project project = project();
    Suite suite =
        new SuiteSource(this, request)
            .of(paths)
            .resultFiles(get(ResultFiles.class))
            .root(project.root());
    project.namedRepository().ifPresent(suite::repository);
    project.chosenMachineName().ifPresent(suite::machineName);
    // The first rule that matches applies, so the request's come first.
    request.adjustments.accept(suite);
    config().shared().forEach(suite::share);
    config().writable().forEach(suite::writable);
    config().references().forEach(suite::reference);
    config().tolerances().forEach(suite::tolerance);
    Durations earlier = request.durations == null ? Durations.NONE : durations(request.durations);
    return request.shard == null ? suite : suite.shard(request.shard, earlier);
  }

  private Durations durations(String typed) {
    ReviewInputs earlier = ReviewInputs.read(List.of(typed), inputs(), store());
    Map<Series, Duration> spent = new HashMap<>();
    earlier.runs().forEach(file -> spent.putAll(Durations.spentIn(file.content())));
    earlier
        .paired()
        .forEach(
            file ->
                spent.putAll(Maps.transformValues(file.content().trails(), AbResult.Trail::spent)));
    return new Durations(spent);
  }

  /**
   * Stores something. A failure is passed on as a problem, so that what was measured can still go
   * elsewhere.
   */
  @CanIgnoreReturnValue
  boolean attempt(Runnable storing) {
    try {
      storing.run();
      return true;
    } catch (BenchlineException e) {
      settings.problems.accept(e);
      return false;
    }
  }

  /** Says something once, however often a suite is made. */
  void announce(String message) {
    if (announced.add(message)) {
      settings.progress.note(message);
    }
  }

  Report linked(Report report) {
    return report.linkedTo(config().site().seriesUrl());
  }
}
