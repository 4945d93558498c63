package dev.benchline.core.result;

import java.util.List;

/** Puts a finished run into history. The runner calls it; the comparing side implements it. */
public interface RunKeeper {
  /**
   * Stores a run durably. Storing it again does nothing.
   *
   * @return warnings, such as that the database was busy and will catch up later
   */
  List<String> keep(Run run);
}
