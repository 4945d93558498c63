package dev.benchline.runner.harness.pytest;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.tool.pytest.PytestResults;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.BundledSources;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.BrokenSet;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.OwnCommand;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A side's benchmarks, as pytest collects them under the project's own settings.
 *
 * @param options pytest's, without Benchline's plug-in and without paths
 * @param isCollectedByDefault whether pytest finds them all when it is given no path
 */
record PytestSuite(
    Command python, List<String> options, PytestListing listing, boolean isCollectedByDefault) {
  private static final int MOST_NAMED = 5;
  private static final ImmutableList<String> PLUG_IN =
      ImmutableList.of(
          "-p",
          "benchline_pytest",
          "--continue-on-collection-errors",
          "--maxfail=0",
          "--tb=short",
          "--color=no",
          "-q");

  /**
   * Projects often keep their benchmarks out of a plain {@code pytest}, so it is also shown the
   * {@code likely} paths.
   */
  static PytestSuite find(Command python, Stream<String> likely, HarnessSide side)
      throws BenchmarkFailure {
    List<String> options = Lists.newArrayList("--benchmark-only", "--benchmark-enable");
    options.addAll(side.variant().serverOptions());
    Optional<PytestListing> plain = listByDefault(withPlugIn(python, options, side), side);
    Set<String> found = new TreeSet<>(likely.toList());
    plain.ifPresent(listing -> listing.paths().forEach(found::add));
    List<String> paths = List.copyOf(found);

    PytestListing listing = PytestListing.of(withPlugIn(python, options, side).then(paths), side);
    if (listing.benchmarks().isEmpty()
        && !listing.deselected().isEmpty()
        && side.variant().serverOptions().isEmpty()) {
      // Settings that deselect every benchmark are meant for the project's other tests.
      options.addAll(List.of("-m", "", "-k", ""));
      listing = PytestListing.of(withPlugIn(python, options, side).then(paths), side);
    }
    warnOfLeftOut(listing, side);
    Set<String> files = Set.copyOf(listing.files());
    options.addAll(List.of("--rootdir", listing.root()));
    return new PytestSuite(
        python,
        options,
        listing,
        plain
            .filter(all -> all.uncollected().stream().noneMatch(PytestListing.Uncollected::failed))
            .filter(all -> all.files().containsAll(files))
            .isPresent());
  }

  private static Command withPlugIn(Command python, List<String> options, HarnessSide side)
      throws BenchmarkFailure {
    Path script = BundledSources.pythonFolder(side.tools()).resolve("benchline_session.py");
    return python
        .then(List.of("-B", script.toString(), "session", "cpu"))
        .then(options)
        .then(PLUG_IN);
  }

  /** The project's other tests may need packages that its benchmarks do not. */
  private static Optional<PytestListing> listByDefault(Command pytest, HarnessSide side) {
    try {
      PytestListing listing = PytestListing.of(pytest, side);
      List<String> broken =
          listing.uncollected().stream()
              .filter(one -> one.failed() && !one.usesFixture())
              .map(PytestListing.Uncollected::name)
              .toList();
      if (!broken.isEmpty()) {
        side.warn("pytest cannot collect " + some(broken) + "; any benchmark there is left out");
      }
      return Optional.of(listing);
    } catch (BenchmarkFailure e) {
      side.warn(
          "pytest cannot collect the whole project, so only the files that name the fixture \"benchmark\" are searched");
      return Optional.empty();
    }
  }

  private static void warnOfLeftOut(PytestListing listing, HarnessSide side) {
    if (!listing.deselected().isEmpty()) {
      side.warn(
          "pytest's settings deselect "
              + some(listing.deselected().stream().map(PytestListing.Test::name).toList())
              + ". To select others, pass on an option such as -m or -k: -p=-m -p=slow");
    }
    listing.uncollected().stream()
        .filter(one -> !one.failed() && one.usesFixture())
        .forEach(one -> side.warn(one.name() + " is left out: " + one.reason()));
  }

  private static String some(List<String> names) {
    return names.stream().limit(MOST_NAMED).collect(joining(", "))
        + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
  }

  /** One set for all that was collected, and a failed one for each file that could not be. */
  List<BenchmarkSet> sets(HarnessSide side) throws BenchmarkFailure {
    List<BenchmarkSet> sets = new ArrayList<>();
    sets.add(
        new PytestSession(
            withPlugIn(python, options, side).then(listing.files()),
            listing.benchmarks().stream().map(PytestListing.Test::name).toList(),
            results -> ownCommand(results, side.filter())));
    listing.uncollected().stream()
        .filter(one -> one.failed() && one.usesFixture())
        .forEach(
            one ->
                sets.add(
                    new BrokenSet(
                        one.name(), new BenchmarkFailure(Outcome.Cause.ERROR, one.reason()))));
    return sets;
  }

  private OwnCommand ownCommand(Path json, Optional<Pattern> filter) {
    List<String> selection =
        filter.isEmpty()
            ? isCollectedByDefault ? List.of() : listing.files()
            : listing.benchmarks().stream()
                .filter(test -> filter.get().matcher(test.name()).find())
                .map(test -> test.path() + test.name().substring(test.name().indexOf("::")))
                .toList();
    return new OwnCommand(
        "",
        python
            .then(List.of("-m", "pytest"))
            .then(options)
            .then(listing.options())
            .then(List.of("--benchmark-json=" + json))
            .then(selection),
        List.of(OwnCommand.Output.written(PytestResults.NAME, json)));
  }
}
