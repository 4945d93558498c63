package dev.benchline.compare.profile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Sets;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.Internal;
import dev.benchline.core.Progress;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.profile.Capture;
import dev.benchline.core.profile.Operation;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.ProfileFiles;
import dev.benchline.core.profile.RunProfiles;
import dev.benchline.core.profile.View;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** Turns what a user typed, a profiler's output or a run made with {@code -P}, into captures. */
@Internal
public final class ProfileFinder {
  private final ProfileFiles files;
  private final Environment environment;
  private final Function<String, RunProfiles> runs;

  /** {@code runs} reads a results file, or finds a recorded revision, or else fails. */
  public ProfileFinder(
      ProfileFiles files, Function<String, RunProfiles> runs, Environment environment) {
    this.environment = environment;
    this.files = files;
    this.runs = runs;
  }

  /**
   * A capture for each name. Of two runs only the benchmarks that both profiled are kept, so that
   * one that failed does not pass for time saved.
   *
   * @param benchmarks which of a run's benchmarks to keep, by the label of benchmark and dataset
   */
  public List<Capture> find(
      List<String> names, Set<View> views, Predicate<String> benchmarks, Progress progress) {
    Map<String, Capture> captures = new HashMap<>();
    Map<String, Profile> ofRuns = new LinkedHashMap<>();
    for (String name : new LinkedHashSet<>(names)) {
      files
          .find(environment.locate(name), views, progress)
          .ifPresentOrElse(
              capture -> captures.put(name, capture),
              () -> ofRuns.put(name, kernels(name, benchmarks)));
    }
    Set<String> shared =
        ofRuns.values().stream()
            .map(ProfileFinder::benchmarks)
            .reduce(Sets::intersection)
            .orElse(Set.of());
    if (shared.isEmpty() && !ofRuns.isEmpty()) {
      throw new BenchlineException(
          String.join(" and ", names) + " have kernel times for no benchmark in common");
    }
    ofRuns.forEach(
        (name, profile) -> {
          Set<String> alone = Sets.difference(benchmarks(profile), shared);
          captures.put(
              name,
              new Capture(
                  name,
                  Capture.of(name, profile.only(kernel -> shared.contains(kernel.scope()))).ranks(),
                  alone.isEmpty()
                      ? List.of()
                      : List.of(
                          "left out, since the other side has no kernel times for them: "
                              + String.join(", ", alone))));
        });
    return names.stream().map(name -> requireNonNull(captures.get(name))).toList();
  }

  /** The profiles of a results file or a revision, or else an error. */
  public RunProfiles run(String name) {
    RunProfiles run;
    try {
      run = runs.apply(name);
    } catch (BenchlineException e) {
      InputFile file = new InputFile(environment.locate(name));
      boolean meantAsRun =
          !Files.exists(file.path())
              || file.hasJsonKey(2, "datasets")
              || file.hasJsonKey(1, "measurements");
      throw meantAsRun ? e : files.unrecognised(file.path());
    }
    if (run.isEmpty()) {
      throw new BenchlineException(
          name + " holds no profiles; make them with \"benchline run -P\"");
    }
    return run;
  }

  private Profile kernels(String name, Predicate<String> wanted) {
    Profile all = run(name).all();
    Profile profile = all.only(kernel -> wanted.test(kernel.scope()));
    if (benchmarks(all).isEmpty()) {
      throw new BenchlineException(
          name
              + " has no device events: "
              + (all.warnings().isEmpty()
                  ? "its backend launches no kernels, or cannot time them"
                  : all.warnings().get(0)));
    } else if (benchmarks(profile).isEmpty()) {
      throw new BenchlineException(
          name
              + " has no such benchmark; it has kernel times for "
              + String.join(", ", benchmarks(all)));
    }
    return profile;
  }

  private static Set<String> benchmarks(Profile profile) {
    return profile.operations(View.DEVICE).stream()
        .map(Operation::scope)
        .collect(toCollection(TreeSet::new));
  }
}
