package dev.benchline.core.sync;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A place that keeps records, under the names that they have in a store. */
interface Remote {
  /** Looks afresh at what is there, and gives each file's size. */
  Map<String, Long> list();

  /** Copies files that the last {@link #list} had into {@code folder}. */
  void download(List<String> names, Path folder);

  /**
   * Stores each file under its key, in order. Returns false, having added nothing, if another job
   * got in since the last {@link #list}.
   */
  boolean upload(Map<String, Path> files);
}
