package dev.benchline.runner.cluster;

import java.nio.file.Path;
import java.util.List;

/**
 * What came of a submission.
 *
 * @param files the shards' run files or {@code ab} results
 * @param problems why each shard that is missing or unfinished is so
 */
public record Collected(List<Path> files, List<String> problems) {
  public Collected {
    files = List.copyOf(files);
    problems = List.copyOf(problems);
  }
}
