package dev.benchline.core.pass;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * The pass timings of one compile.
 *
 * @param tool the compiler or framework that wrote them
 * @param rows are merged by name and kind, and sorted by self time and then by name
 * @param wholeNanos the wall time of all that the log covers, which may be more than its passes
 */
public record PassLog(String tool, List<PassTime> rows, double wholeNanos, List<String> warnings) {
  public PassLog {
    rows = merged(rows.stream(), PassTime::plus);
    warnings = List.copyOf(warnings);
  }

  /** The passes and stages, no two of whose self times overlap. */
  public List<PassTime> passes() {
    return rows.stream().filter(row -> row.kind().isStep()).toList();
  }

  public Optional<PassTime> pass(String name) {
    return passes().stream().filter(pass -> pass.name().equals(name)).findFirst();
  }

  public boolean hasCpuTime() {
    return rows.stream().allMatch(row -> row.cpuNanos().isPresent());
  }

  /** The logs of a build's files, as one. */
  public static PassLog sum(List<PassLog> parts) {
    return new PassLog(
        parts.get(0).tool,
        parts.stream().flatMap(log -> log.rows.stream()).toList(),
        parts.stream().mapToDouble(PassLog::wholeNanos).sum(),
        warningsOf(parts));
  }

  /** The least time of each pass over repeats of one compile. */
  public static PassLog least(List<PassLog> repeats) {
    List<String> warnings = new ArrayList<>(warningsOf(repeats));
    if (repeats.stream()
            .map(log -> log.rows.stream().flatMapToLong(row -> row.runs().stream()).sum())
            .distinct()
            .count()
        > 1) {
      warnings.add(
          "the logs count different runs, so they may not be repeats of one compile; --sum adds up the files of a build");
    }
    return new PassLog(
        repeats.get(0).tool,
        merged(repeats.stream().flatMap(log -> log.rows.stream()), PassTime::least),
        repeats.stream().mapToDouble(PassLog::wholeNanos).min().orElseThrow(),
        warnings);
  }

  private static List<String> warningsOf(List<PassLog> logs) {
    return logs.stream().flatMap(log -> log.warnings.stream()).distinct().toList();
  }

  private static List<PassTime> merged(Stream<PassTime> rows, BinaryOperator<PassTime> merge) {
    return rows
        .collect(toMap(row -> List.of(row.name(), row.kind().isStep()), row -> row, merge))
        .values()
        .stream()
        .sorted(
            Comparator.comparingDouble(PassTime::selfNanos)
                .reversed()
                .thenComparing(PassTime::name)
                .thenComparing(PassTime::kind))
        .toList();
  }
}
