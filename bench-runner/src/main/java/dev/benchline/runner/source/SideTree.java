package dev.benchline.runner.source;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.git.Git;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.revision.WorkingCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * A folder in the store that holds one side's files. Nothing that is done through it reaches the
 * user's own.
 */
public final class SideTree {
  /** Untracked files are made this much older, so that Make remakes those that are generated. */
  private static final Duration AGEING = Duration.ofDays(20 * 365);

  private static final FileTime NEVER = FileTime.fromMillis(0);

  private final Path top;
  private final JobContext job;

  public SideTree(Path top, JobContext job) {
    this.top = top;
    this.job = job;
  }

  /** An empty tree in a folder of {@link TreeFolders}. */
  static SideTree in(Path slot, JobContext job) {
    try {
      Files.createDirectories(slot.resolve("build"));
      return new SideTree(Files.createDirectory(slot.resolve("tree")).toRealPath(), job);
    } catch (IOException e) {
      throw BenchlineException.about(slot, e);
    }
  }

  public Path top() {
    return top;
  }

  /** An empty folder beside a tree that {@link #in} made. */
  public Path buildFolder() {
    return top.resolveSibling("build");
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
    files.tracked().forEach(path -> copy(files.top(), path, Duration.ZERO));
    files.untracked().forEach(path -> copy(files.top(), path));
    for (Path repository : files.repositories()) {
      Git lender = job.git(files.top().resolve(repository));
      Git git = job.git(top.resolve(repository));
      new WorkingCopy(git).borrowFrom(lender);
      git.run("update-ref", "--no-deref", "HEAD", lender.run("rev-parse", "HEAD"));
      git.run("read-tree", "HEAD");
    }
  }

  /** Copies one file of another folder, in place of any that this tree has. */
  public void copy(Path from, Path path) {
    copy(from, path, AGEING);
  }

  private void copy(Path from, Path path, Duration ageing) {
    job.processes().throwIfCancelled();
    Path source = from.resolve(path);
    place(
        path,
        target -> {
          if (Files.isSymbolicLink(source)) {
            Files.createSymbolicLink(target, destination(from, source));
          } else {
            Files.copy(source, target);
            FileTime modified =
                FileTime.from(Files.getLastModifiedTime(source).toInstant().minus(ageing));
            Files.getFileAttributeView(target, BasicFileAttributeView.class)
                .setTimes(modified, NEVER, null);
          }
        });
  }

  /** A link into the folder leads into this tree, and one out of it leads where it did. */
  private Path destination(Path from, Path link) throws IOException {
    Path written = Files.readSymbolicLink(link);
    Path meant = link.resolveSibling(written).normalize();
    return !meant.startsWith(from)
        ? meant
        : written.isAbsolute() ? top.resolve(from.relativize(meant)) : written;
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
  public void link(Path from, Path path) {
    if (Files.exists(from.resolve(path))) {
      place(path, target -> Files.createSymbolicLink(target, from.resolve(path)));
    }
  }

  /** Adds the ignored data that this tree lacks, as copies that a program may write to. */
  public void copyData(ProjectFiles files, boolean alsoDerived) {
    linkEnvironments(files);
    files.ignored().stream()
        .filter(ignored -> !ignored.isLarge())
        .flatMap(
            ignored ->
                Stream.concat(
                    ignored.data().stream(),
                    alsoDerived ? ignored.derived().stream() : Stream.empty()))
        .filter(path -> !has(path))
        .forEach(path -> copy(files.top(), path));
  }

  /** Adds the ignored data that this tree lacks, as links. */
  public void linkData(ProjectFiles files) {
    linkEnvironments(files);
    files.ignored().stream()
        .filter(ignored -> ignored.derived().isEmpty() && !has(ignored.path()))
        .forEach(ignored -> link(files.top(), ignored.path()));
  }

  private void linkEnvironments(ProjectFiles files) {
    files.environments().stream()
        .filter(path -> !has(path))
        .forEach(path -> link(files.top(), path));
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
