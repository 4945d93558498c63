package dev.benchline.runner.harness.cpp;

import static java.util.Comparator.comparing;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.harness.cpp.BuildSystem.Configuration;
import dev.benchline.runner.harness.cpp.BuildSystem.Option;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Finds the options behind which a project keeps its benchmarks. A name only says what is worth
 * trying: an option is kept if the build system then has more programs to measure.
 */
final class OptionSearch {
  private static final String BENCHMARKS = "(MICRO|G)?BENCH(ES|S|MARKS?|MARKING)?";
  private static final Pattern BENCHMARK_WORD = word(BENCHMARKS);
  private static final Pattern TEST_WORD =
      word("(UNIT|PERF)?TEST(S|ING)?|PERF|PERFORMANCE|DEVELOPER");
  private static final Pattern NEGATION = word("NO|DISABLE|SKIP|WITHOUT");

  /** As in BUILD_BENCHMARKS, but not BENCHMARK_WITH_CUDA. */
  private static final Pattern ONLY_BENCHMARKS = word("(" + BENCHMARKS + ")$");

  /** How a framework is obtained or built says nothing of the project's benchmarks. */
  private static final Pattern OF_THE_FRAMEWORK =
      Pattern.compile("(?i)^(BENCHMARK|CATCH|CMAKE|FETCHCONTENT)_|INSTALL|SYSTEM|^gtest|^gmock");

  private final BuildSystem system;
  private final Consumer<String> warn;
  private final Set<String> tried = new HashSet<>();
  private final Map<Option, BenchmarkFailure> failures = new LinkedHashMap<>();
  private List<Option> kept = List.of();
  private Configuration best;
  private boolean isBestInPlace = true;

  OptionSearch(BuildSystem system, Consumer<String> warn) throws BenchmarkFailure {
    this.system = system;
    this.warn = warn;
    this.best = system.configure(kept);
  }

  private static Pattern word(String words) {
    return Pattern.compile("(?i)(?<![a-z])(" + words + ")(?![a-z])");
  }

  /** Leaves the project configured with the options that were kept. */
  Configuration find() throws BenchmarkFailure {
    for (Option option : off(best, one -> ONLY_BENCHMARKS.matcher(one.name()).find())) {
      tryWith(option);
    }
    for (Option option : off(best, OptionSearch::mayHideBenchmarks)) {
      if (best.programs().isEmpty() && !tried.contains(option.name())) {
        tryWith(option);
      }
    }
    if (best.programs().isEmpty() && !failures.isEmpty()) {
      throw failures.values().iterator().next();
    }
    failures.forEach(
        (option, failure) ->
            warn.accept(
                "the project cannot be configured with %s, so the benchmarks behind that are left out; set %s=%1$s to see why"
                    .formatted(option.turnedOver(), system.argumentsVariable())));
    off(best, one -> isNamedForBenchmarks(one) && !tried.contains(one.name()))
        .forEach(
            option ->
                warn.accept(
                    "any benchmarks behind the option %s are left out; set %s=%s to run them"
                        .formatted(
                            option.name(), system.argumentsVariable(), option.turnedOver())));
    return isBestInPlace ? best : system.configure(kept);
  }

  /** The option of the tests may only bring that of the benchmarks into force. */
  private void tryWith(Option option) {
    tried.add(option.name());
    Optional<Configuration> alone = attempt(List.of(option));
    if (alone.isPresent() && best.programs().isEmpty() && !isNamedForBenchmarks(option)) {
      for (Option inner : off(alone.get(), OptionSearch::isNamedForBenchmarks)) {
        if (best.programs().isEmpty()) {
          tried.add(inner.name());
          var unused = attempt(List.of(option, inner));
        }
      }
    }
  }

  private Optional<Configuration> attempt(List<Option> more) {
    List<Option> all = ImmutableList.copyOf(Iterables.concat(kept, more));
    isBestInPlace = false;
    try {
      Configuration trial = system.configure(all);
      if (trial.programs().size() > best.programs().size()) {
        kept = all;
        best = trial;
        isBestInPlace = true;
      }
      return Optional.of(trial);
    } catch (BenchmarkFailure e) {
      failures.put(Iterables.getLast(more), e);
      return Optional.empty();
    }
  }

  /** The plainest names come first. */
  private static List<Option> off(Configuration configuration, Predicate<Option> wanted) {
    return configuration.options().stream()
        .filter(one -> one.isOn() == NEGATION.matcher(one.name()).find())
        .filter(one -> !OF_THE_FRAMEWORK.matcher(one.name()).find() && wanted.test(one))
        .sorted(
            comparing((Option one) -> !isNamedForBenchmarks(one))
                .thenComparing(one -> one.name().length()))
        .toList();
  }

  private static boolean isNamedForBenchmarks(Option option) {
    return BENCHMARK_WORD.matcher(option.name()).find();
  }

  private static boolean mayHideBenchmarks(Option option) {
    return isNamedForBenchmarks(option)
        || TEST_WORD.matcher(option.name()).find()
        || BENCHMARK_WORD.matcher(option.help()).find();
  }
}
