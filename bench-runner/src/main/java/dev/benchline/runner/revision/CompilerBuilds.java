package dev.benchline.runner.revision;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Hashes;
import dev.benchline.core.Internal;
import dev.benchline.core.git.Git;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Revision;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.Cache;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.build.Once;
import dev.benchline.runner.exec.Finished;
import dev.benchline.runner.exec.Locks;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Builds the compiler of a revision, or takes it from the cache. */
@Internal
public final class CompilerBuilds {
  private static final String WORKTREE = "compiler";
  private static final Duration LIMIT = Duration.ofHours(24);

  private final CompilerRecipe recipe;
  private final Worktrees worktrees;
  private final JobContext job;
  private final Once<String, Path> built = new Once<>();
  private final Once<Revision, String> snapshots = new Once<>();

  public CompilerBuilds(CompilerRecipe recipe, Repository repository, JobContext job) {
    this.recipe = recipe;
    this.worktrees = new Worktrees(repository, job);
    this.job = job;
  }

  /**
   * The executable, which stays in the cache until this job ends. A dirty revision is the working
   * tree.
   */
  public Path compilerAt(Revision revision) throws BenchmarkFailure {
    return compilerAt(commitOf(revision));
  }

  /** The compiler's sources at a revision, in a worktree that the job may change. */
  public Path sourcesAt(Revision revision) throws BenchmarkFailure {
    return worktrees.checkOutForJob(commitOf(revision));
  }

  /** The executable of such a worktree, as its files are now. */
  public Path compilerOf(Path sources) throws BenchmarkFailure {
    return compilerAt(worktrees.snapshotOf(sources));
  }

  private String commitOf(Revision revision) throws BenchmarkFailure {
    return revision.dirty() ? snapshots.get(revision, worktrees::snapshot) : revision.id();
  }

  private Path compilerAt(String commit) throws BenchmarkFailure {
    return built.get(commit, () -> installed(commit).resolve(recipe.executable()));
  }

  private Path installed(String commit) throws BenchmarkFailure {
    Path install =
        job.cache().location("compilers", Hashes.of(commit, settings(), recipe.executable()));
    job.holdUntilClosed(job.storeLocks().hold(lockOf(install), true, job.processes(), () -> {}));
    try {
      if (!isWhole(install)) {
        try (Locks.Held claim = worktrees.claim(WORKTREE)) {
          // Whoever held the worktree may have built this very revision.
          if (!isWhole(install)) {
            build(commit, install);
          }
        }
      }
      Files.setLastModifiedTime(install, FileTime.from(Instant.now()));
      evictOldest(requireNonNull(install.getParent()));
    } catch (IOException e) {
      throw BenchlineException.about(install, e);
    }
    return install;
  }

  /** Installs in place, since a compiler often has its own folder written into it. */
  private void build(String commit, Path install) throws BenchmarkFailure, IOException {
    String name = Revision.label(commit).shortId();
    job.progress().note("Building the compiler at " + name);
    Path source = worktrees.checkOut(worktrees.folder(WORKTREE), commit);
    Workspace.delete(marker(install));
    Workspace.delete(install);
    Map<String, String> variables =
        Map.of(
            "BENCHLINE_REVISION", commit,
            "BENCHLINE_INSTALL", Files.createDirectories(install).toString(),
            "BENCHLINE_BUILD", buildFolder().toString());
    Command command =
        Command.shell(recipe.command(), variables)
            .in(source)
            .under(
                Stream.concat(
                        Stream.of("env"),
                        Git.LOCATING_VARIABLES.stream().flatMap(one -> Stream.of("-u", one)))
                    .toList());
    try (Locks.Held building = job.machineLock().forBuilding()) {
      Finished finished = job.processes().build(command, LIMIT, "the compiler's build");
      if (!finished.succeeded() || !Files.isExecutable(install.resolve(recipe.executable()))) {
        String how =
            finished.succeeded()
                ? "left no executable $BENCHLINE_INSTALL/" + recipe.executable()
                : finished.ending();
        throw new BenchmarkFailure(
            Outcome.Cause.TOOLCHAIN,
            "the compiler does not build at "
                + name
                + ": the command "
                + how
                + "\n"
                + finished.output());
      }
      Cache.writeText(marker(install), Long.toString(size(install)));
    } finally {
      if (!Files.exists(marker(install))) {
        Workspace.delete(install);
      }
    }
  }

  /** What steers a build, besides the sources. */
  private String settings() {
    return Hashes.of(
        recipe.command(),
        new TreeMap<>(
            Maps.filterKeys(
                job.environment().variables(), name -> name.matches("\\w*FLAGS|CC|CXX"))));
  }

  /** Kept from one revision to the next, but not from one way of building to another. */
  private Path buildFolder() throws IOException {
    Path folder = worktrees.folder("build");
    Path stamp = worktrees.folder("build.settings");
    if (!Files.exists(stamp) || !Files.readString(stamp).equals(settings())) {
      Workspace.delete(folder);
      Files.writeString(stamp, settings());
    }
    return Files.createDirectories(folder);
  }

  /** Spares those that a job is using, so the limit may be passed for as long as they do. */
  private void evictOldest(Path cache) throws IOException {
    File[] installs = requireNonNull(cache.toFile().listFiles(File::isDirectory));
    Arrays.sort(installs, comparingLong(File::lastModified).reversed());
    long total = 0;
    for (File folder : installs) {
      Path install = folder.toPath();
      Long bytes = Longs.tryParse(Cache.readText(marker(install)));
      total += requireNonNullElse(bytes, 0L);
      if (total > recipe.cacheBytes() || bytes == null) {
        try (Locks.Held unused = job.storeLocks().tryHold(lockOf(install), false).orElse(null)) {
          if (unused != null) {
            Files.deleteIfExists(marker(install));
            Workspace.delete(install);
          }
        }
      }
    }
  }

  private static long size(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
          .mapToLong(file -> file.toFile().length())
          .sum();
    }
  }

  /**
   * Pruning deletes the folder alone. A compiler may add to its folder, but one that has shrunk is
   * damaged.
   */
  private static boolean isWhole(Path install) throws IOException {
    Long installed = Longs.tryParse(Cache.readText(marker(install)));
    return installed != null && Files.exists(install) && size(install) >= installed;
  }

  /** Says that the install was finished, and how large it is. */
  private static Path marker(Path install) {
    return install.resolveSibling(install.getFileName() + ".size");
  }

  private static List<Long> lockOf(Path install) {
    return List.of(Locks.numberOf(install.toString()));
  }
}
