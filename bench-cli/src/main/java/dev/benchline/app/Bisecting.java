package dev.benchline.app;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import dev.benchline.compare.ab.AbComparer;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbOptions;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.bisect.Bisection;
import dev.benchline.compare.bisect.Bisector;
import dev.benchline.compare.bisect.SavedTrials;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.git.Repository;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.pair.SomeSides;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Series;
import dev.benchline.runner.plan.SideChoice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Searches the commits between a good and a bad one. */
record Bisecting(Services services, BisectRequest request) {
  Bisection search() {
    List<String> commits = commits(services.project().repositoryFor("bisect"));
    services.store().create();
    SavedTrials trials =
        new SavedTrials(
            services.store(), identity(commits), this::compare, services.settings.progress::note);
    Bisection found = new Bisector(commits, trials).search();
    AfterVerdicts after =
        new AfterVerdicts(
            services, false, true, AfterVerdicts.prover(request.prove, request.budget, services));
    Bisection bisection =
        request.explain || request.prove
            ? found.explained(
                services.explainer(),
                (parent, culprit, series) ->
                    after.proving(work -> pair(parent, culprit, series, work), series::equals))
            : found;
    if (services.attempt(() -> AbFile.keep(bisection.last(), services.store()))) {
      trials.discard();
    }
    return bisection;
  }

  private List<String> commits(Repository repository) {
    String first = repository.requireCommit(request.good);
    String last = repository.requireCommit(request.bad);
    if (first.equals(last)
        || !repository.mergeBase(first, List.of(last)).equals(Optional.of(first))) {
      throw repository.missingHistory(
          "--good " + request.good + " must be an ancestor of --bad " + request.bad);
    }
    return Stream.concat(Stream.of(first), repository.commits(first + ".." + last).stream())
        .toList();
  }

  /**
   * A request may change its suite in ways that cannot be compared, so one with no identity never
   * resumes.
   */
  private List<String> identity(List<String> commits) {
    return Streams.concat(
            Stream.of(
                commits.get(0),
                commits.get(commits.size() - 1),
                services.project().machineName(),
                services.environment.folder().toString()),
            request.paths.stream(),
            requireNonNullElse(request.identity, List.of(UUID.randomUUID().toString())).stream())
        .toList();
  }

  private AbResult compare(String base, String commit, @Nullable Series only) {
    AbOptions options =
        new AbOptions()
            .thresholds(services.thresholds())
            .allowDifferentResults(
                request.allowDifferentResults || services.config().allowDifferentResults())
            .labels(
                "rev=" + Revision.label(base).shortId(), "rev=" + Revision.label(commit).shortId())
            .commandOptions(List.of("--base", "rev=" + base, "--new", "rev=" + commit));
    Optional.ofNullable(request.budget).ifPresent(options::budget);
    AbResult result =
        pair(base, commit, only, new AbComparer(options, services.settings.progress)::compare);
    if (services.isCancelled()) {
      throw new Cancelled();
    } else if (result.comparisons().head().run().interrupted()) {
      throw new BenchlineException(String.join("\n", result.comparisons().warnings()));
    }
    return result;
  }

  private AbResult pair(
      String base, String commit, @Nullable Series only, Function<Sides, AbResult> work) {
    // Once the series is chosen, only its program is built.
    List<String> paths =
        Stream.ofNullable(only)
            .filter(series -> !Set.of("", Series.COMMAND_BACKEND).contains(series.backend()))
            .map(series -> services.project().root().resolve(series.program()))
            .filter(Files::isRegularFile)
            .map(Path::toString)
            .toList();
    return services
        .runner()
        .pair(
            services.suite(request, paths.isEmpty() ? request.paths : paths),
            SideChoice.at(base, request.choice()),
            SideChoice.at(commit, request.choice()),
            false,
            sides ->
                work.apply(
                    new SomeSides(
                        sides,
                        benchmark ->
                            only == null || benchmark.series().label().equals(only.label()))));
  }
}
