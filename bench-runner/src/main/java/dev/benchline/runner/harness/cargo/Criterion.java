package dev.benchline.runner.harness.cargo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.benchline.core.importer.Namesakes;
import dev.benchline.core.tool.rust.CriterionResults;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.harness.SourceSearch;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The command line of one executable of criterion.
 *
 * @param failingOnExit variables that make a call of {@code exit} fail, since nothing marks the end
 *     of its list
 * @param isOld true before 0.4, which takes only whole seconds for its times and has no quick mode
 */
record Criterion(Command executable, Map<String, String> failingOnExit, boolean isOld) {
  private static final Pattern LISTED = Pattern.compile("(?m)^(.*): bench(mark)?$");

  /** A longer name is cut at the last whole character within these. */
  private static final int TITLE_BYTES = 100;

  private static final int NAMES_IN_A_FILTER = 200;

  /** What one process measured, by the benchmarks' names. */
  record Results(Map<String, CriterionResults.Loops> loops, double processNanos) {}

  /** {@code startNanos} is what a process takes that measures nothing. */
  record Listing(List<String> names, double startNanos) {}

  /**
   * The list cuts long names short, numbers those that repeat, and has whatever else the program
   * prints. So a line counts as a name only if it also selects itself. The others are found by
   * running them.
   */
  Listing list(Round round) throws BenchmarkFailure {
    Round.Ended all = round.attempt(listing(round)).succeeded();
    List<String> lines = lines(all.output());
    Set<String> selected = new HashSet<>();
    double start = all.nanos();
    for (List<String> some : Lists.partition(lines, NAMES_IN_A_FILTER)) {
      Round.Ended again =
          round.attempt(listing(round).then(List.of("--", anyOf(some)))).succeeded();
      selected.addAll(lines(again.output()));
      start = Math.min(start, again.nanos());
    }
    Set<String> names = new LinkedHashSet<>();
    for (String line : lines) {
      boolean isName =
          selected.contains(line) || selected.stream().anyMatch(one -> one.endsWith(line));
      Set<String> found =
          isName
              ? Set.of()
              : run(quickly(), anyEndOf(line), ChronoUnit.FOREVER.getDuration(), round)
                  .loops
                  .keySet();
      names.addAll(found.isEmpty() ? Set.of(line) : found);
    }
    return new Listing(List.copyOf(names), start);
  }

  private Command listing(Round round) {
    return in(round.newPath("criterion")).with(failingOnExit).then(List.of("--list"));
  }

  private static List<String> lines(Path output) {
    return LISTED
        .matcher(SourceSearch.printed(output))
        .results()
        .map(line -> line.group(1))
        .toList();
  }

  /** A filter for these benchmarks, and for their namesakes. */
  static String anyOf(Collection<String> names) {
    return names.stream()
        .flatMap(name -> Stream.of(name, Namesakes.withoutNumber(name)))
        .distinct()
        .map(SourceSearch::exactly)
        .collect(joining("|"));
  }

  /** A filter for the names that a line of the list may stand for. */
  private static String anyEndOf(String line) {
    String title = Namesakes.withoutNumber(line);
    String kept = title.replaceFirst("\\.\\.\\.$", "");
    Stream<String> beginnings =
        ends(kept)
            .filter(end -> !kept.equals(title) && end.getBytes(UTF_8).length > TITLE_BYTES - 4)
            .map(end -> SourceSearch.exactly(end).replaceFirst("\\$$", ""));
    return Stream.concat(ends(title).map(SourceSearch::exactly), beginnings).collect(joining("|"));
  }

  private static Stream<String> ends(String text) {
    return IntStream.range(Math.max(0, text.length() - TITLE_BYTES), text.length())
        .filter(start -> !Character.isLowSurrogate(text.charAt(start)))
        .mapToObj(text::substring);
  }

  /** Ten loops. The times that a group of benchmarks sets win over these. */
  static List<String> briefly(double warmUpNanos, double nanos) {
    return List.of(
        "--warm-up-time",
        seconds(warmUpNanos),
        "--measurement-time",
        seconds(nanos),
        "--sample-size",
        "10");
  }

  /** Two loops in a little over 100 ms, whatever times a group sets. */
  List<String> quickly() {
    return isOld ? briefly(1e9, 1e9) : List.of("--quick", "--significance-level", "0.2");
  }

  private static String seconds(double nanos) {
    return BigDecimal.valueOf((long) nanos, 9).stripTrailingZeros().toPlainString();
  }

  Results run(List<String> options, String filter, Duration within, Round round)
      throws BenchmarkFailure {
    Path home = round.newPath("criterion");
    Round.Ended process =
        round
            .attempt(
                in(home).then(options).then(List.of("--nresamples", "2", "--noplot", "--", filter)),
                within)
            .succeeded();
    return new Results(
        Files.isDirectory(home) ? CriterionResults.loopsIn(home) : Map.of(), process.nanos());
  }

  /**
   * With no folder of its own, criterion would ask Cargo for one, and compare with what it finds
   * there.
   */
  Command in(Path home) {
    return executable.with(
        Map.of("CRITERION_HOME", home.toString(), "CARGO_TARGET_DIR", home.toString()));
  }
}
