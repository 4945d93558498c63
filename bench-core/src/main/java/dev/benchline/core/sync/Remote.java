package dev.benchline.core.sync;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** A place that keeps records, under the names that they have in a store. */
interface Remote {
  /** Looks afresh at what is there. */
  Set<String> list();

  /** Copies files that the last {@link #list} had into {@code folder}. */
  void download(List<String> names, Path folder);

  /** Returns false, having added nothing, if another job got in since the last {@link #list}. */
  boolean upload(List<String> names, Path folder);
}
