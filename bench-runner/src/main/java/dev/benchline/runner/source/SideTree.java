package dev.benchline.runner.source;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.isolation.SideLayout;
import dev.benchline.runner.revision.WorkingCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A folder in the store that holds one side's files. Nothing that is done through it reaches the
 * user's own.
 */
public final class SideTree {
  /**
   * Files that are lent are made this much older, so that Make remakes those that are generated.
   */
  private static final Duration AGEING = Duration.ofDays(20 * 365);

  /** The clock that stamps a build's files lags by less than this. */
  private static final Duration CLOCK_LAG = Duration.ofMillis(20);

  private static final FileTime NEVER = FileTime.fromMillis(0);

  private final Path top;
  private final Path origin;
  private final JobContext job;

  /** {@code origin} is the user's folder that it stands for. */
  SideTree(Path top, Path origin, JobContext job) {
    this.origin = origin;
    this.top = top;
    this.job = job;
  }

  /** An empty tree in a folder of {@link TreeFolders}. */
  static SideTree in(Path slot, Path origin, JobContext job) {
    try {
      Files.createDirectories(slot.resolve(SideLayout.BUILD_FOLDER));
      return new SideTree(Files.createDirectory(slot.resolve("tree")).toRealPath(), origin, job);
    } catch (IOException e) {
      throw BenchlineException.about(slot, e);
    }
  }

  public Path top() {
    return top;
  }

  /** An empty folder beside a tree that {@link #in} made. */
  public Path buildFolder() {
    return top.resolveSibling(SideLayout.BUILD_FOLDER);
  }

  public boolean has(Path path) {
    return Files.exists(top.resolve(path), NOFOLLOW_LINKS);
  }

  /**
   * Copies what git sees of a folder. The copy is a repository too, so that git in a build finds
   * the side's commit and not the user's checkout.
   */
  public void copyAll(ProjectFiles files) {
    files.requireFewEnoughToCopy();
    List<Path> paths = List.copyOf(Sets.union(files.untracked(), files.tracked()));
    Map<Path, FileTime> times = freshTimes(files, paths);
    try {
      for (Path folder :
          Stream.concat(
                  paths.stream().flatMap(path -> Stream.ofNullable(path.getParent())),
                  files.emptySubmodules().stream())
              .distinct()
              .toList()) {
        Files.createDirectories(top.resolve(folder));
      }
    } catch (IOException e) {
      throw BenchlineException.about(top, e);
    }
    // A link comes last, so that no file is written through one.
    paths.parallelStream()
        .filter(times::containsKey)
        .forEach(
            path ->
                copyFile(
                    files.top().resolve(path), top.resolve(path), requireNonNull(times.get(path))));
    paths.stream()
        .filter(path -> !times.containsKey(path))
        .forEach(link -> copy(files.top(), link));
    for (Path repository : files.repositories()) {
      new WorkingCopy(job.git(top.resolve(repository)))
          .imitate(
              job.git(files.top().resolve(repository)),
              String.valueOf(job.store().folder().getFileName()));
    }
  }

  /**
   * Times for the regular files. All are newer than the ignored data, so that Make remakes what it
   * once made from other sources. They keep their order, with the untracked ones first.
   */
  private static Map<Path, FileTime> freshTimes(ProjectFiles files, List<Path> paths) {
    Map<Path, Instant> old = new ConcurrentHashMap<>();
    paths.parallelStream()
        .forEach(
            path -> {
              BasicFileAttributes status = attributes(files.top().resolve(path));
              if (status.isRegularFile()) {
                old.put(
                    path,
                    status
                        .lastModifiedTime()
                        .toInstant()
                        .minus(files.untracked().contains(path) ? AGEING : Duration.ZERO));
              }
            });
    ImmutableSortedSet<Instant> order = ImmutableSortedSet.copyOf(old.values());
    Instant newest = Instant.now().minus(CLOCK_LAG);
    return Maps.transformValues(
        old, time -> FileTime.from(newest.minus(order.tailSet(time).size(), ChronoUnit.MICROS)));
  }

  private static BasicFileAttributes attributes(Path file) {
    try {
      return Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }

  private void copyFile(Path source, Path target, FileTime modified) {
    job.processes().throwIfCancelled();
    try {
      Files.copy(source, target);
      Files.getFileAttributeView(target, BasicFileAttributeView.class)
          .setTimes(modified, NEVER, null);
    } catch (IOException e) {
      throw BenchlineException.about(source, e);
    }
  }

  /** Copies one file of another folder, in place of any that this tree has. */
  public void copy(Path from, Path path) {
    copy(from, path, AGEING);
  }

  /** As {@link #copy}, with the time at which it was changed. */
  void copyAsItIs(Path from, Path path) {
    copy(from, path, Duration.ZERO);
  }

  void remove(Path path) {
    place(path, target -> {});
  }

  private void copy(Path from, Path path, Duration ageing) {

    Path source = from.resolve(path);
    place(
        path,
        target -> {
          if (Files.isSymbolicLink(source)) {
            Files.createSymbolicLink(target, destination(from, path));
          } else {
            copyFile(
                source,
                target,
                FileTime.from(Files.getLastModifiedTime(source).toInstant().minus(ageing)));
          }
        });
  }

  /**
   * A link into the project leads into this tree, and one out of it leads where it does in the
   * user's.
   */
  private Path destination(Path from, Path path) throws IOException {
    Path link = origin.resolve(path);
    Path written = Files.readSymbolicLink(from.resolve(path));
    Path meant = link.resolveSibling(written).normalize();
    if (!meant.startsWith(origin)) {
      return meant;
    }
    boolean staysInside =
        !written.isAbsolute() && !path.resolveSibling(written).normalize().startsWith("..");
    return staysInside
        ? written
        : Path.of(".").resolve(requireNonNull(link.getParent()).relativize(meant));
  }

  /** Whether {@link #wasRead} can tell, which depends on how the file system is mounted. */
  public boolean keepsAccessTimes() {
    Path probe = top.resolveSibling("probe");
    try {
      Files.getFileAttributeView(Files.writeString(probe, "?"), BasicFileAttributeView.class)
          .setTimes(null, NEVER, null);
      return !Files.readString(probe).isEmpty() && wasRead(probe);
    } catch (IOException e) {
      throw BenchlineException.about(probe, e);
    }
  }

  /** Whether a copied file has been read since. */
  public boolean wasRead(Path path) {
    try {
      return Files.readAttributes(top.resolve(path), BasicFileAttributes.class, NOFOLLOW_LINKS)
                  .lastAccessTime()
                  .compareTo(NEVER)
              > 0
          && !Files.isSymbolicLink(top.resolve(path));
    } catch (IOException deletedByTheBuild) {
      return false;
    }
  }

  /** Lets this tree use a file or folder of another, in place of its own. */
  void link(Path from, Path path) {
    if (Files.exists(from.resolve(path))) {
      place(path, target -> Files.createSymbolicLink(target, from.resolve(path)));
    }
  }

  private interface Maker {
    void make(Path target) throws IOException;
  }

  /**
   * Does nothing where a link or a file of this tree is in the way: a link may lead to the user's
   * files.
   */
  private void place(Path path, Maker maker) {
    Path target = top.resolve(path).normalize();
    if (!target.startsWith(top) || target.equals(top)) {
      throw new BenchlineException(
          path
              + " is outside the project's repository, so a side cannot have it; name it by its absolute path");
    }
    for (Path parent = path.getParent(); parent != null; parent = parent.getParent()) {
      if (has(parent) && !Files.isDirectory(top.resolve(parent), NOFOLLOW_LINKS)) {
        return;
      }
    }
    try {
      Workspace.delete(target);
      MoreFiles.createParentDirectories(target);
      maker.make(target);
    } catch (IOException e) {
      throw BenchlineException.about(target, e);
    }
  }
}
