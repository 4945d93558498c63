package dev.benchline.runner.source;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.benchline.core.Program;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Revision;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Locks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One side's files, how it is built, and its compiler if that had to be built. */
public final class Checkout {
  /** What a job does with a checkout. */
  public enum Use {
    /** It is measured by itself. */
    ALONE,
    /** It is measured, and also paired with an anchor; or it is that anchor. */
    ANCHORED,
    /** It is a side of a comparison. */
    COMPARED
  }

  private final Checkouts owner;
  private final SuiteOptions suite;
  private final boolean isWorkingTree;
  private final SideFiles files;
  private final Revision revision;
  private final Definitions own;
  private final Definitions definitions;
  private final List<Variant> variants;
  private final @Nullable BenchmarkFailure failure;
  private final Map<Variant, Setup> setups = new HashMap<>();
  private Set<Path> lentKernels = Set.of();
  private @Nullable BuildTrees trialTrees;

  /**
   * @param own what its own revision defines
   * @param failure why nothing of it can be built, if so
   */
  Checkout(
      Checkouts owner,
      boolean isWorkingTree,
      SideFiles files,
      Revision revision,
      Definitions own,
      List<Variant> variants,
      @Nullable BenchmarkFailure failure) {
    this.owner = owner;
    this.suite = owner.suite;
    this.isWorkingTree = isWorkingTree;
    this.files = files;
    this.revision = revision;
    this.own = own;
    this.definitions = own.or(suite.definitions);
    this.variants = variants;
    this.failure = failure;
  }

  /** This side with other files, whose own definitions count if {@code redefined}. */
  public Checkout asTrial(
      SideFiles otherFiles,
      boolean redefined,
      Variant variant,
      @Nullable BenchmarkFailure otherFailure,
      BuildTrees trees) {
    Path file = otherFiles.root().resolve(Definitions.FILE_NAME);
    Attempt<Definitions> read =
        Attempt.of(
            () ->
                !redefined
                    ? own
                    : Files.isRegularFile(file)
                        ? suite.definitionsReader.apply(file)
                        : Definitions.NONE);
    Checkout trial =
        new Checkout(
            owner,
            isWorkingTree,
            otherFiles,
            revision,
            read.ifSucceeded().orElse(own),
            List.of(variant),
            otherFailure == null ? read.failure() : otherFailure);
    trial.lentKernels = lentKernels;
    trial.trialTrees = trees;
    return trial;
  }

  /** A trial of a proof lacks a file on purpose, so nothing is lent to it. */
  public boolean isTrial() {
    return trialTrees != null;
  }

  /**
   * The side's files in a tree of their own, for one build.
   *
   * @param outside true to keep the tree out of the project's folder
   */
  public SideFiles filesToBuild(String name, boolean outside) {
    Supplier<SideTree> empty =
        () -> SideTree.in(outside ? owner.folders.outside() : owner.folders.inStore(), job());
    BuildTrees.Tree given =
        trialTrees == null
            ? new BuildTrees.Tree(empty.get(), false)
            : trialTrees.forBuildOf(name, empty);
    return given.isFilled() ? files.in(given.tree()) : copyInto(given.tree());
  }

  /** A fresh copy of this side's sources, with nothing that was built from them. */
  public SideFiles copy() {
    return copyInto(emptyTree());
  }

  public SideTree emptyTree() {
    return SideTree.in(owner.folders.inStore(), job());
  }

  /** For these files, which are this side's or a copy of them. */
  public BenchmarkOverlay overlayOn(SideFiles tree) {
    return new BenchmarkOverlay(tree, suite, takesBenchmarks());
  }

  /** Whether it is a revision that gets the working tree's benchmarks. */
  public boolean takesBenchmarks() {
    return !files.isInPlace() && !isTrial() && (use() == Use.COMPARED || suite.sameSuite);
  }

  void lendKernels(Backends backends) {
    BenchmarkOverlay overlay = overlayOn(files);
    overlay.lendKernels(backends);
    lentKernels = overlay.lent();
  }

  /**
   * Whether no build could tell the two apart: they have one commit, and every file is the same.
   */
  public boolean hasTheFilesOf(Checkout other) {
    if (isTrial()
        || other.isTrial()
        || !files.userRoot().equals(other.files.userRoot())
        || !revision.id().equals(other.revision.id())
        || revision.dirty() != other.revision.dirty()) {
      return false;
    } else if (files.top().equals(other.files.top())) {
      return true;
    }
    Set<Path> paths = files.listing().sources();
    return paths.equals(other.files.listing().sources())
        && paths.stream()
            .allMatch(
                path ->
                    FileState.areSame(files.top().resolve(path), other.files.top().resolve(path)));
  }

  public SideFiles files() {
    return files;
  }

  public JobContext job() {
    return files.job();
  }

  public SuiteOptions suite() {
    return suite;
  }

  public Revision revision() {
    return revision;
  }

  public Definitions definitions() {
    return definitions;
  }

  /** True unless a revision was asked for. */
  public boolean isWorkingTree() {
    return isWorkingTree;
  }

  public Use use() {
    return owner.use;
  }

  /** With their paths as the user wrote them. */
  public List<Variant> variants() {
    return variants;
  }

  public boolean defines(CommandDefinition command) {
    return own.commands().stream().anyMatch(one -> one.name().equals(command.name()));
  }

  public boolean isLent(Program program, Setup setup) {
    return lentKernels.contains(setup.files().top().relativize(program.file()));
  }

  /**
   * Whether this is a revision that does not have the program, which so came from the working tree.
   */
  public boolean lacks(Program program) {
    return !isWorkingTree
        && Repository.containing(files.userRoot())
            .filter(repository -> repository.commit(revision.id()).isPresent())
            .filter(
                repository ->
                    !repository.has(
                        revision.id(),
                        repository.root().relativize(files.userRoot().resolve(program.name()))))
            .isPresent();
  }

  public void requireBuildable() throws BenchmarkFailure {
    if (failure != null) {
      throw failure;
    }
  }

  /**
   * Gives the trees of kernels the data that git ignores. It comes after the builds, since it may
   * have been generated from other sources.
   */
  public void linkData() {
    setups.values().stream()
        .map(Setup::files)
        .distinct()
        .filter(side -> !side.isInPlace())
        .forEach(side -> side.tree().linkData(side.origin()));
  }

  /** Generated files may depend on the variant, so each then gets a tree of its own. */
  public Setup setup(Variant given) {
    return setups.computeIfAbsent(
        given,
        unused -> {
          Attempt<SideFiles> ready =
              Attempt.of(
                  () -> {
                    requireBuildable();
                    return generates() ? generated(given) : files;
                  });
          SideFiles used = ready.ifSucceeded().orElse(files);
          return new Setup(given, used.relocated(given), used, ready.failure());
        });
  }

  public boolean generates() {
    return !Strings.nullToEmpty(definitions.generate()).isBlank();
  }

  private SideFiles generated(Variant given) throws BenchmarkFailure {
    SideFiles copy = copy();
    lentKernels.forEach(path -> copy.tree().copy(files.top(), path));
    try (Locks.Held building = job().machineLock().forBuilding()) {
      generate(new ProjectShell(copy, given, copy.tree().buildFolder()));
    }
    return copy;
  }

  private SideFiles copyInto(SideTree tree) {
    tree.copyAll(files.listing());
    SideFiles copy = files.in(tree);
    share(copy, suite);
    return copy;
  }

  static void share(SideFiles files, SuiteOptions suite) {
    suite.shared.forEach(
        path ->
            files
                .tree()
                .link(
                    files.origin().top(),
                    files.top().relativize(files.root().resolve(path).normalize())));
  }

  public void generate(ProjectShell shell) throws BenchmarkFailure {
    if (generates()) {
      shell.build(
          requireNonNull(definitions.generate()), "the generate command", suite.compileTimeout);
    }
  }
}
