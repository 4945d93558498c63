package dev.benchline.runner.source;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.benchline.runner.build.FileKinds;
import dev.benchline.runner.isolation.SideLayout;
import dev.benchline.runner.revision.WorkingCopy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a side takes from the user's project, beside its own sources: ignored data, environments and
 * what is shared. A view shows them, and a plain copy is given them.
 */
final class BorrowedFiles implements SideLayout.UsersFiles {
  private final SideFiles side;
  private final ProjectFiles origin;
  private final Checkout.Builder builder;
  private final Set<Path> shared;

  BorrowedFiles(SideFiles side, SuiteOptions suite, Checkout.Builder builder) {
    this.side = side;
    this.origin = side.origin();
    this.builder = builder;
    this.shared = Set.copyOf(suite.sharedPaths(side));
  }

  /** Puts into the side's tree what must be there. */
  void provide(boolean hasView, List<Path> writable) {
    SideTree tree = side.tree();
    for (Path path : Sets.filter(shared, one -> Files.exists(origin.top().resolve(one)))) {
      tree.remove(path);
      // Benchline itself reads a kernel and its imports, from the tree.
      filesIn(path)
          .filter(
              file ->
                  !hasView
                      || (builder == Checkout.Builder.KERNEL
                          && (FileKinds.isCode(file)
                              || Files.isSymbolicLink(origin.top().resolve(file)))))
          .forEach(file -> tree.copyAsItIs(origin.top(), file));
    }
    if (hasView) {
      return;
    }
    writable.stream()
        .filter(folder -> folder.startsWith(origin.top()))
        .forEach(folder -> tree.link(origin.top(), origin.top().relativize(folder)));
    IgnoredFiles ignored = origin.ignoredFiles();
    ignored.environments().stream()
        .filter(path -> !tree.has(path))
        .forEach(path -> tree.link(origin.top(), path));
    for (Path entry : ignored.entriesToShow()) {
      if (!ignored.isTooLargeToCopy(entry)) {
        ignored
            .dataIn(entry)
            .filter(path -> !tree.has(path))
            .forEach(path -> tree.copy(origin.top(), path));
      } else if (!tree.has(entry)) {
        tree.link(origin.top(), entry);
      }
    }
    if (builder == Checkout.Builder.USER) {
      ignored.derived().stream()
          .filter(path -> !origin.isNeverTaken(path))
          .flatMap(this::filesIn)
          .filter(path -> !tree.has(path))
          .forEach(path -> tree.copy(origin.top(), path));
    }
  }

  private Stream<Path> filesIn(Path path) {
    Path file = origin.top().resolve(path);
    return Files.isDirectory(file, NOFOLLOW_LINKS)
        ? ProjectFiles.namesIn(file).stream().map(path::resolve).flatMap(this::filesIn)
        : Stream.of(path).filter(unused -> Files.isRegularFile(file) || Files.isSymbolicLink(file));
  }

  /** All is hidden but what is to show, and the folders that lead to it or to the store. */
  @Override
  public Set<Path> hidden() {
    if (side.isInPlace()) {
      return Set.of();
    }
    boolean showsAll = builder == Checkout.Builder.USER;
    Set<Path> shown =
        ImmutableSet.copyOf(
            Sets.union(
                shared, showsAll ? origin.leftOut() : origin.ignoredFiles().entriesToShow()));
    Set<Path> parents = Sets.newHashSet(Path.of(""));
    Stream<Path> store =
        Stream.of(side.job().store().folder())
            .filter(folder -> folder.startsWith(origin.top()))
            .map(origin.top()::relativize);
    Stream.concat(shown.stream(), store)
        .flatMap(path -> IgnoredFiles.withParents(path).skip(1))
        .forEach(parents::add);
    Set<Path> derived = showsAll ? Set.of() : origin.ignoredFiles().derived();
    Predicate<Path> isShown =
        path ->
            IgnoredFiles.isInAny(path, shared)
                || (IgnoredFiles.isInAny(path, shown) && !IgnoredFiles.isInAny(path, derived));
    Stream<Path> beside =
        parents.stream()
            .flatMap(
                parent ->
                    ProjectFiles.namesIn(origin.top().resolve(parent)).stream()
                        .map(parent::resolve));
    Stream<Path> within = derived.stream().filter(path -> IgnoredFiles.isInAny(path, shown));
    return Stream.concat(beside, within)
        .filter(path -> !parents.contains(path) && !isShown.test(path))
        // A file of the side's covers the user's by itself, where a folder would be merged with it.
        .filter(path -> !Files.isRegularFile(side.top().resolve(path)))
        .collect(toSet());
  }

  @Override
  public boolean isForeign(Path path) {
    return !origin.isNeverTaken(path)
        && !IgnoredFiles.isInAny(path, shared)
        && !origin.ignoredFiles().isData(path)
        && !FileState.areSame(side.top().resolve(path), origin.top().resolve(path));
  }

  @Override
  public List<Path> linkedFolders() {
    return Streams.concat(
            origin.tracked().stream(), origin.untracked().stream(), origin.leftOut().stream())
        .map(origin.top()::resolve)
        .filter(file -> Files.isSymbolicLink(file) && Files.exists(file))
        .map(SideFiles::realPath)
        .filter(target -> !target.startsWith(origin.top()))
        .distinct()
        .toList();
  }

  @Override
  public List<Path> repositories() {
    return side.isInPlace() ? List.of() : repositoriesIn(Path.of("")).toList();
  }

  private Stream<Path> repositoriesIn(Path path) {
    Path folder = side.top().resolve(path);
    return !Files.isDirectory(folder.resolve(WorkingCopy.LENDER))
        ? Stream.empty()
        : Stream.concat(
            Stream.of(path),
            new WorkingCopy(side.job().git(folder))
                .submodules().keySet().stream().map(path::resolve).flatMap(this::repositoriesIn));
  }
}
