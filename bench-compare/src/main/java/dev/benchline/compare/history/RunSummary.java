package dev.benchline.compare.history;

import static java.util.stream.Collectors.joining;

import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;

/**
 * A line of history.
 *
 * @param compilers the backends and compiler versions, for people to read
 * @param timings how many datasets were timed
 */
public record RunSummary(
    String id,
    String tool,
    Instant started,
    boolean interrupted,
    Revision revision,
    String machine,
    String os,
    String compilers,
    int timings,
    int failures) {

  static final String COLUMNS =
      "id, tool, epoch_ms(started), interrupted, revision, branch, dirty, machine, os, compilers, timings, failures";

  public static RunSummary of(Run run) {
    return new RunSummary(
        run.id(),
        run.tool(),
        run.started(),
        run.interrupted(),
        run.revision(),
        run.machine().name(),
        run.machine().os(),
        run.toolchains().stream()
            .map(used -> (used.version() + " " + used.backend()).strip())
            .distinct()
            .collect(joining(", ")),
        (int)
            run.measurements().stream()
                .filter(m -> m.series().isMain() && m.median().isPresent())
                .count(),
        (int) run.measurements().stream().filter(m -> m.failure().isPresent()).count());
  }

  static RunSummary read(ResultSet row) throws SQLException {
    return new RunSummary(
        row.getString(1),
        row.getString(2),
        Instant.ofEpochMilli(row.getLong(3)),
        row.getBoolean(4),
        new Revision(row.getString(5), row.getString(6), row.getBoolean(7), ""),
        row.getString(8),
        row.getString(9),
        row.getString(10),
        row.getInt(11),
        row.getInt(12));
  }
}
