package dev.benchline.cli;

/** A command whose flags have been parsed. */
interface Action {
  /** Returns the exit code. */
  int execute(Context context);
}
