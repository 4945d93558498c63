package dev.benchline.runner.source;

import dev.benchline.core.Words;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.build.FileKinds;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Collects the files that a run of the working tree depends on and its commit lacks. */
public final class UntrackedInputs {
  private final Checkout checkout;
  private final SuiteOptions suite;
  private final ProjectFiles origin;
  private final Set<Path> examined = new HashSet<>();
  private final Set<Path> found = new TreeSet<>();

  public UntrackedInputs(Checkout checkout) {
    this.checkout = checkout;
    this.suite = checkout.suite();
    this.origin = checkout.files().origin();
  }

  /**
   * A suite in another repository, or one that measures a compiler's earlier commit, is no part of
   * the revision.
   */
  private boolean matters() {
    Revision revision = checkout.revision();
    return revision.isCommit()
        && !revision.dirty()
        && revision.suite().isEmpty()
        && checkout.isWorkingTree()
        && (suite.repository == null || origin.top().startsWith(suite.repository.root()));
  }

  /**
   * Data that git is told to ignore is meant to lie outside history, and the workload's hash shows
   * when it changes.
   */
  public void addData(Setup setup, Stream<Path> data) {
    Stream<Path> compiler =
        Stream.of(setup.variant().compiler())
            .filter(name -> name.contains("/"))
            .map(setup.variant().inherited().folder()::resolve)
            .filter(file -> !Elf.isElf(file));
    lacking(setup, Stream.concat(data, compiler))
        .filter(path -> !origin.isIgnored(path))
        .forEach(found::add);
  }

  /** In a tree where files were generated, only those count that were copied into it. */
  public void addCode(Setup setup, Stream<Path> files) {
    lacking(setup, files)
        .filter(path -> setup.files().isInPlace() || origin.untracked().contains(path))
        .forEach(found::add);
  }

  private Stream<Path> lacking(Setup setup, Stream<Path> files) {
    Path top = setup.files().top();
    return !matters()
        ? Stream.empty()
        : files
            .filter(file -> examined.add(file) && Files.exists(file))
            .map(SideFiles::realPath)
            .filter(file -> file.startsWith(top) && !isOutsideHistory(file, top))
            .map(top::relativize)
            .filter(path -> !origin.tracked().contains(path));
  }

  private boolean isOutsideHistory(Path file, Path top) {
    Path store = checkout.files().job().store().folder();
    return (file.startsWith(store) && !top.startsWith(store))
        || isShared(file)
        || Stream.iterate(file, folder -> !folder.equals(top), Path::getParent)
            .anyMatch(FileKinds::isEnvironment);
  }

  private boolean isShared(Path file) {
    return suite.shared.stream()
        .anyMatch(path -> file.startsWith(checkout.files().root().resolve(path).normalize()));
  }

  /** The run, as uncommitted work if it depends on any. {@code used} are further such files. */
  public Run mark(Run run, Supplier<Stream<Path>> used) {
    if (matters()) {
      used.get()
          .filter(
              path ->
                  !path.endsWith(Definitions.FILE_NAME) && !isShared(origin.top().resolve(path)))
          .forEach(found::add);
    }
    return found.isEmpty() || !run.revision().isCommit()
        ? run
        : run.toBuilder()
            .revision(run.revision().asDirty())
            .warn(
                "this counts as uncommitted work, since it depends on "
                    + Words.list(found.stream().map(Path::toString).toList())
                    + ", which git does not track")
            .build();
  }
}
