package dev.benchline.runner.source;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Sets;
import dev.benchline.runner.build.FileKinds;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sorts what git ignores in a project into data, which every side gets, and derived files, which
 * none does. Paths start from the project's top.
 */
public final class IgnoredFiles {
  /** Copies of the project get more data than this as links. */
  private static final long MOST_BYTES_TO_COPY = 4L << 30;

  private final ProjectFiles project;
  private final Set<Path> derived = new HashSet<>();
  private final Set<Path> environments = new HashSet<>();

  /** Each ignored file or folder, with the files of data in it. */
  private final ListMultimap<Path, Path> data =
      MultimapBuilder.treeKeys().arrayListValues().build();

  IgnoredFiles(ProjectFiles project) {
    this.project = project;
    project.leftOut().forEach(entry -> sort(entry, entry));
  }

  private void sort(Path entry, Path path) {
    Path file = project.top().resolve(path);
    if (!Files.isDirectory(file, NOFOLLOW_LINKS)) {
      if (FileKinds.isEnvironment(file) && path.equals(entry)) {
        environments.add(path);
      } else if (FileKinds.isCodeOrBuilt(file) || (path.equals(entry) && FileKinds.isBuilt(file))) {
        derived.add(path);
      } else {
        data.put(entry, path);
      }
    } else if (FileKinds.isEnvironment(file)) {
      environments.add(path);
    } else if (FileKinds.isBuildFolder(file)
        || (project.isNeverTaken(path) && !path.endsWith(".git"))) {
      derived.add(path);
    } else {
      ProjectFiles.namesIn(file).forEach(name -> sort(entry, path.resolve(name)));
    }
  }

  /** Code, what was built, and whole build folders. */
  Set<Path> derived() {
    return derived;
  }

  /** Python's, which hold their own path and so cannot be copied. */
  Set<Path> environments() {
    return environments;
  }

  /** The ignored files and folders that hold data or an environment. */
  Set<Path> entriesToShow() {
    return Sets.filter(
        project.leftOut(),
        entry ->
            data.containsKey(entry)
                || environments.stream().anyMatch(path -> path.startsWith(entry)));
  }

  Stream<Path> dataIn(Path entry) {
    return data.get(entry).stream();
  }

  /** Whether it is ignored, and is not derived. */
  public boolean isData(Path path) {
    return isInAny(path, project.leftOut()) && !isInAny(path, derived);
  }

  static boolean isInAny(Path path, Set<Path> folders) {
    return withParents(path).anyMatch(folders::contains);
  }

  static Stream<Path> withParents(Path path) {
    return Stream.iterate(path, Objects::nonNull, Path::getParent);
  }

  boolean isTooLargeToCopy(Path entry) {
    return dataIn(entry).mapToLong(path -> project.top().resolve(path).toFile().length()).sum()
        > MOST_BYTES_TO_COPY;
  }

  /** Names the folders that a side which has been built does not have as the user does. */
  Stream<String> warnings(SideFiles side, List<Path> shared, boolean hasView) {
    Stream<String> linked =
        data.keySet().stream()
            .filter(entry -> !hasView && isTooLargeToCopy(entry))
            .map(
                entry ->
                    entry
                        + " is too large to copy, so the sides use your own; only their builds and first runs are kept from changing it");
    // A folder that also holds objects is a build's, and nobody misses it.
    Map<Boolean, Set<Path>> folders =
        derived.stream()
            .filter(path -> !project.leftOut().contains(path))
            .collect(
                Collectors.partitioningBy(
                    FileKinds::isCode, Collectors.mapping(this::entryOf, toSet())));
    Stream<String> lacking =
        Sets.difference(requireNonNull(folders.get(true)), requireNonNull(folders.get(false)))
            .stream()
            .filter(
                entry ->
                    shared.stream()
                        .noneMatch(path -> entry.startsWith(path) || path.startsWith(entry)))
            .filter(
                entry ->
                    derived.stream().filter(path -> path.startsWith(entry)).noneMatch(side::sees))
            .sorted()
            .map(
                entry ->
                    "the sides lack the source files in "
                        + entry
                        + ", which git ignores; if they are data, list it under \"shared\" in benchline.toml");
    return Stream.concat(linked, lacking);
  }

  private Path entryOf(Path path) {
    return withParents(path).filter(project.leftOut()::contains).findFirst().orElseThrow();
  }
}
