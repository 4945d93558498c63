package dev.benchline.runner.prepare;

import dev.benchline.core.Words;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.plan.Checkout;
import dev.benchline.runner.plan.Definitions;
import dev.benchline.runner.plan.SideFiles;
import dev.benchline.runner.plan.SuiteSettings;
import dev.benchline.runner.revision.FileKinds;
import dev.benchline.runner.revision.ProjectFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Collects the files that a run of the working tree depends on and its commit lacks. */
final class UntrackedInputs {
  private final Checkout checkout;
  private final SuiteSettings suite;
  private final ProjectFiles origin;
  private final Set<Path> examined = new HashSet<>();
  private final Set<Path> found = new TreeSet<>();

  UntrackedInputs(Checkout checkout, SuiteSettings suite) {
    this.checkout = checkout;
    this.suite = suite;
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
        && (suite.repository() == null || origin.top().startsWith(suite.repository().root()));
  }

  /**
   * Data that git is told to ignore is meant to lie outside history, and the workload's hash shows
   * when it changes.
   */
  void add(Case one, Set<Path> sources, Stream<Path> data) {
    addCode(one, Stream.concat(Stream.of(one.program().file()), sources.stream()));
    Stream<Path> compiler =
        Stream.of(one.variant().compiler())
            .filter(name -> name.contains("/"))
            .map(one.variant().inherited().folder()::resolve)
            .filter(file -> !Elf.isElf(file));
    lacking(one, Stream.concat(data, compiler))
        .filter(path -> !Attempt.of(() -> origin.isIgnored(path)).ifSucceeded().orElse(false))
        .forEach(found::add);
  }

  /** In a tree where files were generated, only those count that were copied into it. */
  void addCode(Case one, Stream<Path> files) {
    lacking(one, files)
        .filter(path -> one.setup().files().isInPlace() || origin.untracked().contains(path))
        .forEach(found::add);
  }

  private Stream<Path> lacking(Case one, Stream<Path> files) {
    Path top = one.setup().files().top();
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
    return suite.shared().stream()
        .anyMatch(path -> file.startsWith(checkout.files().root().resolve(path).normalize()));
  }

  Run mark(Run run, Supplier<Stream<Path>> used) {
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
