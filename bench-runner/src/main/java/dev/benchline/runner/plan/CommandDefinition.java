package dev.benchline.runner.plan;

/**
 * An existing executable. Its {@code build} and {@code results} may be empty.
 *
 * @param isTyped true if it came from the command line and so holds for every side; false for an
 *     entry under {@code [commands]}
 */
public record CommandDefinition(
    String name, String build, String run, String results, boolean isTyped) {
  public CommandDefinition(String name, String build, String run, String results) {
    this(name, build, run, results, false);
  }
}
