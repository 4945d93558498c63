package dev.benchline.runner.source;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.git.Repository;
import dev.benchline.runner.build.FileKinds;
import dev.benchline.runner.build.JobContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The files of a folder, sorted by what a side may take from them. All paths start from that
 * folder. Each kind is listed when it is first asked for.
 */
public final class ProjectFiles {
  private static final int MAX_UNTRACKED_FILES = 200_000;

  private static final ImmutableSet<String> NEVER_TAKEN =
      ImmutableSet.of(".git", ".benchline", "__pycache__");

  private final Path top;
  private final JobContext job;
  private final Set<Path> tracked = new TreeSet<>();
  private final Supplier<Boolean> isInGit = Suppliers.memoize(this::listTracked);
  private final Supplier<Boolean> isWhole = Suppliers.memoize(this::listUntracked);
  private final Set<Path> untracked = new TreeSet<>();
  private final Set<Path> environments = new TreeSet<>();
  private final Set<Path> ignored = new TreeSet<>();
  private final List<Path> repositories = new ArrayList<>();
  private final List<Path> emptySubmodules = new ArrayList<>();
  private final Supplier<IgnoredFiles> ignoredFiles =
      Suppliers.memoize(() -> new IgnoredFiles(this));

  /** Where git does not know the folder, or ignores it, every file counts as untracked. */
  public ProjectFiles(Path top, JobContext job) {
    this.top = top;
    this.job = job;
  }

  public static boolean isKnownToGit(Path folder, JobContext job) {
    return Repository.containing(folder)
            .filter(repository -> repository.commit("HEAD").isPresent())
            .isPresent()
        && (Files.exists(folder.resolve(".git"))
            || !job.git(folder).succeeds("check-ignore", "--quiet", "."));
  }

  private boolean listTracked() {
    boolean known = isKnownToGit(top, job);
    if (known) {
      addTracked(Path.of(""));
    }
    return known;
  }

  private void addTracked(Path repository) {
    repositories.add(repository);
    for (Path path : list(repository, "--cached")) {
      Path file = top.resolve(path);
      if (Files.isRegularFile(file) || Files.isSymbolicLink(file)) {
        tracked.add(path);
      } else if (Files.exists(file.resolve(".git"))) {
        addTracked(path);
      } else if (Files.isDirectory(file)) {
        emptySubmodules.add(path);
      }
    }
  }

  private boolean listUntracked() {
    if (!isInGit.get()) {
      addUntracked(Path.of(""));
    }
    for (Path repository : repositories) {
      List<Path> ignoredHere = list(repository, "--others", "--ignored", "--directory");
      Set<Path> parents =
          ignoredHere.stream()
              .flatMap(path -> Stream.ofNullable(path.getParent()))
              .collect(toSet());
      // git also lists a folder that is not ignored itself, if all that is in it is.
      // An environment may ignore itself in that way, and is one thing all the same.
      ignoredHere.stream()
          .filter(path -> !parents.contains(path) && !isNeverTaken(path))
          .map(
              path ->
                  IgnoredFiles.withParents(path)
                      .skip(1)
                      .limit(1)
                      .filter(parent -> FileKinds.isEnvironment(top.resolve(parent)))
                      .findFirst()
                      .orElse(path))
          .forEach(this::setAside);
      list(repository, "--others", "--directory", "--no-empty-directory")
          .forEach(this::addUntracked);
    }
    return untracked.size() <= MAX_UNTRACKED_FILES;
  }

  private List<Path> list(Path repository, String... options) {
    String[] arguments =
        Stream.concat(Stream.of("ls-files", "-z", "--exclude-standard"), Stream.of(options))
            .toArray(String[]::new);
    return job.git(top.resolve(repository)).list(arguments).stream()
        .map(name -> repository.resolve(name).normalize())
        .toList();
  }

  private void addUntracked(Path path) {
    Path file = top.resolve(path);
    boolean isTop = file.equals(top);
    if (!isTop && (isNeverTaken(path) || ignored.contains(path) || environments.contains(path))) {
      return;
    }
    if (!Files.isDirectory(file, NOFOLLOW_LINKS)) {
      if (FileKinds.isBuilt(file)) {
        setAside(path);
      } else if (Files.isRegularFile(file) || Files.isSymbolicLink(file)) {
        untracked.add(path);
      }
    } else if (!isTop && (FileKinds.isEnvironment(file) || FileKinds.isBuildFolder(file))) {
      setAside(path);
    } else if (untracked.size() <= MAX_UNTRACKED_FILES) {
      namesIn(file).forEach(name -> addUntracked(path.resolve(name)));
    }
  }

  private void setAside(Path path) {
    (FileKinds.isEnvironment(top.resolve(path)) ? environments : ignored).add(path);
  }

  boolean isNeverTaken(Path path) {
    return Streams.stream(path).map(Path::toString).anyMatch(NEVER_TAKEN::contains)
        || isInStore(top.resolve(path));
  }

  /** A store may be the project's own folder. */
  private boolean isInStore(Path file) {
    Path store = job.store().folder();
    return store.equals(top)
        ? Stream.of("cache", "work", "worktrees").map(store::resolve).anyMatch(file::startsWith)
        : file.startsWith(store) && !top.startsWith(store);
  }

  static List<String> namesIn(Path folder) {
    return List.of(requireNonNullElse(folder.toFile().list(), new String[0]));
  }

  public Path top() {
    return top;
  }

  public Set<Path> tracked() {
    var unused = isInGit.get();
    return tracked;
  }

  /** Those that git neither tracks nor ignores, and that no build made. */
  public Set<Path> untracked() {
    listOnce();
    return untracked;
  }

  /** All that git sees. A link that it does not track leads to data that the sides share. */
  public Set<Path> sources() {
    return Sets.union(
        tracked(), Sets.filter(untracked(), path -> !Files.isSymbolicLink(top.resolve(path))));
  }

  /** Whether it holds executables, objects or sources that git ignores. */
  public boolean hasDerivedFiles() {
    return !ignoredFiles().derived().isEmpty();
  }

  private void listOnce() {
    var unused = isWhole.get();
  }

  void requireFewEnoughToCopy() {
    if (!isWhole.get()) {
      throw new BenchlineException(
          top
              + " has over "
              + MAX_UNTRACKED_FILES
              + " files that git does not track, which is too many to copy for each side; list the large folders in .gitignore");
    }
  }

  public boolean isIgnored(Path path) {
    return job.git(top).succeeds("check-ignore", "--quiet", "--", "./" + path);
  }

  public boolean isBuilt(Path path) {
    return !tracked().contains(path) && FileKinds.isBuilt(top.resolve(path));
  }

  /** The files and folders that git ignores or a build made, which no side is built from. */
  public Set<Path> leftOut() {
    listOnce();
    return Sets.union(ignored, environments);
  }

  public Set<Path> environments() {
    listOnce();
    return environments;
  }

  public IgnoredFiles ignoredFiles() {
    return ignoredFiles.get();
  }

  /** The folders of those that were never initialised. */
  List<Path> emptySubmodules() {
    return isInGit.get() ? emptySubmodules : List.of();
  }

  /** The top, if it is a repository, and the submodules. */
  List<Path> repositories() {
    return isInGit.get()
        ? repositories.stream()
            .filter(path -> Files.exists(top.resolve(path).resolve(".git")))
            .toList()
        : List.of();
  }
}
