package dev.benchline.runner.isolation;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.benchline.core.Environment;
import dev.benchline.core.Hashes;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Locks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what one side writes into the folders of downloads and compiler caches, for a side of a
 * later job. Two sides of one job never have the same set of layers.
 */
final class WarmCaches implements AutoCloseable {
  private static final int KEPT_SETS = 4;
  private static final long MOST_BYTES_IN_A_SET = 4L << 30;

  /** Each after the variable that moves its first part, if there is one. */
  private static final ImmutableList<Map.Entry<String, String>> FOLDERS =
      ImmutableList.of(
          Map.entry("XDG_CACHE_HOME", ".cache"),
          Map.entry("CARGO_HOME", ".cargo/registry"),
          Map.entry("CARGO_HOME", ".cargo/git"),
          Map.entry("RUSTUP_HOME", ".rustup/toolchains"),
          Map.entry("GOPATH", "go/pkg/mod"),
          Map.entry("GRADLE_USER_HOME", ".gradle/caches"),
          Map.entry("GRADLE_USER_HOME", ".gradle/wrapper"),
          Map.entry("", ".m2/repository"),
          Map.entry("", ".npm"),
          Map.entry("", ".triton"),
          Map.entry("", ".nv"));

  private static final ImmutableList<String> NAMING_VARIABLES =
      ImmutableList.of(
          "GOCACHE",
          "GOMODCACHE",
          "CCACHE_DIR",
          "SCCACHE_DIR",
          "PIP_CACHE_DIR",
          "UV_CACHE_DIR",
          "HF_HOME",
          "TRITON_CACHE_DIR");

  private final String prefix;
  private final JobContext job;
  private Optional<Path> set = Optional.empty();
  private Locks.@Nullable Held claim;

  /**
   * The working tree as it is has sets of its own. Its files are old, so a cache that goes by their
   * times would take another side's build for theirs.
   */
  WarmCaches(SideLayout side, JobContext job) {
    this.prefix = side.isInPlace() ? "working-tree-" : "copy-";
    this.job = job;
  }

  /** None lies inside another. */
  List<Path> folders() {
    Environment environment = job.environment();
    Path home = Path.of(environment.variable("HOME").orElse("/"));
    List<Path> all =
        Streams.concat(
                FOLDERS.stream()
                    .map(
                        folder ->
                            environment
                                .variable(folder.getKey())
                                .filter(value -> value.startsWith("/"))
                                .map(
                                    value ->
                                        Path.of(
                                            value + folder.getValue().replaceFirst("^[^/]*", "")))
                                .orElse(home.resolve(folder.getValue()))),
                // ccache takes to its old folder as soon as that exists.
                Stream.of(home.resolve(".ccache")).filter(Files::isDirectory),
                NAMING_VARIABLES.stream()
                    .flatMap(name -> environment.variable(name).stream())
                    .map(Path::of)
                    .filter(Path::isAbsolute))
            .map(Path::normalize)
            .distinct()
            .toList();
    return all.stream()
        .filter(
            folder ->
                all.stream().noneMatch(other -> !other.equals(folder) && folder.startsWith(other)))
        .toList();
  }

  /** Empty if every set is in use. */
  Optional<Path> layerOf(Path folder) {
    for (int number = 1; claim == null && number <= KEPT_SETS; number++) {
      Path candidate = job.store().folder().resolve("cache/layers").resolve(prefix + number);
      claim = job.tryClaim(candidate).orElse(null);
      if (claim != null) {
        set = Optional.of(withinTheLimit(candidate));
      }
    }
    return set.map(own -> own.resolve(Hashes.of(folder).substring(0, 16)));
  }

  private static Path withinTheLimit(Path set) {
    if (Files.isDirectory(set) && FileUtils.sizeOfDirectory(set.toFile()) > MOST_BYTES_IN_A_SET) {
      Workspace.delete(set);
    }
    set.toFile().setLastModified(System.currentTimeMillis());
    return set;
  }

  @Override
  public void close() {
    Optional.ofNullable(claim).ifPresent(Locks.Held::close);
    claim = null;
    set = Optional.empty();
  }
}
