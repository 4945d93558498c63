package dev.benchline.runner.measure;

import dev.benchline.core.result.Series;
import dev.benchline.runner.source.CommandDefinition;

/**
 * An executable that knows nothing of Benchline. One process is one sample. Both commands are for
 * {@code sh -c} in a copy of the project's root, with an empty folder {@code BENCHLINE_BUILD}.
 *
 * @param build may be empty
 * @param results the format of what it prints, or writes to {@code BENCHLINE_RESULTS}; {@code auto}
 *     to recognise it; empty to time the process whole
 */
public record ExternalCommand(String name, String build, String run, String results)
    implements CommandDefinition {
  /** The backend of its series. */
  public static final String BACKEND = Series.COMMAND_BACKEND;
}
