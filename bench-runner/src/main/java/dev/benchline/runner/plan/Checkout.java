package dev.benchline.runner.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.benchline.core.Program;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Revision;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.process.Locks;
import dev.benchline.runner.revision.SideTree;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A source made real: where its files are, how it is built, and its compiler if that had to be
 * built.
 */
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

  private final SideChoice source;
  private final Use use;
  private final SideFiles files;
  private final Revision revision;
  private final Definitions own;
  private final Definitions definitions;
  private final List<Variant> variants;
  private final Set<Path> lent;
  private final @Nullable BenchmarkFailure failure;
  private final SuiteSettings suite;
  private final Map<Variant, Setup> setups = new HashMap<>();
  private BuildTrees trees = BuildTrees.FRESH;

  /**
   * @param own what its own revision defines
   * @param lent the benchmarks that it has only from the working tree, by their paths from its top
   * @param failure why nothing of it can be built, if so
   */
  Checkout(
      SideChoice source,
      Use use,
      SideFiles files,
      Revision revision,
      Definitions own,
      List<Variant> variants,
      Set<Path> lent,
      @Nullable BenchmarkFailure failure,
      SuiteSettings suite) {
    this.source = source;
    this.use = use;
    this.files = files;
    this.revision = revision;
    this.own = own;
    this.definitions = own.or(suite.definitions());
    this.variants = variants;
    this.lent = lent;
    this.failure = failure;
    this.suite = suite;
  }

  /** This side with other files, whose own definitions count if {@code redefined}. */
  public Checkout varied(
      SideFiles otherFiles,
      boolean redefined,
      Variant variant,
      @Nullable BenchmarkFailure otherFailure,
      BuildTrees otherTrees) {
    Path file = otherFiles.root().resolve(Definitions.FILE_NAME);
    Attempt<Definitions> read =
        Attempt.of(
            () ->
                !redefined
                    ? own
                    : Files.isRegularFile(file)
                        ? suite.definitionsReader().apply(file)
                        : Definitions.NONE);
    Checkout varied =
        new Checkout(
            source,
            use,
            otherFiles,
            revision,
            read.ifSucceeded().orElse(own),
            List.of(variant),
            lent,
            otherFailure == null ? read.failure() : otherFailure,
            suite);
    varied.trees = otherTrees;
    return varied;
  }

  /** The side's files in a tree of their own, for one build. */
  public SideFiles filesToBuild(String name, Supplier<SideTree> empty) throws BenchmarkFailure {
    BuildTrees.Tree given = trees.forBuildOf(name, empty);
    return given.isFilled() ? files.in(given.tree()) : copyInto(given.tree());
  }

  public SideFiles files() {
    return files;
  }

  /** A side that is varied lacks a file on purpose, so nothing is lent to it. */
  public boolean isVaried() {
    return !trees.equals(BuildTrees.FRESH);
  }

  public Revision revision() {
    return revision;
  }

  Definitions definitions() {
    return definitions;
  }

  /** True unless a revision was asked for. */
  public boolean isWorkingTree() {
    return source.revision() == null;
  }

  public Use use() {
    return use;
  }

  /** With their paths as the user wrote them. */
  public List<Variant> variants() {
    return variants;
  }

  public boolean defines(CommandDefinition command) {
    return own.commands().stream().anyMatch(one -> one.name().equals(command.name()));
  }

  public boolean isLent(Case one) {
    return lent.contains(one.setup().files().top().relativize(one.program().file()));
  }

  /**
   * Whether this is a revision that does not have the program, which so came from the working tree.
   */
  public boolean lacks(Program program) {
    return source.revision() != null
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
    SideTree tree = SideTree.empty(files.job());
    SideFiles copy = copyInto(tree);
    lent.forEach(path -> tree.copy(files.top(), path));

    try (Locks.Held building = files.job().machineLock().forBuilding()) {
      generate(new ProjectShell(copy, given, tree.buildFolder()));
    }
    return copy;
  }

  /** Fills a tree with this side's sources, and with nothing that was built from them. */
  public SideFiles copyInto(SideTree tree) throws BenchmarkFailure {
    tree.copyAll(files.listing());
    SideFiles copy = files.in(tree);
    share(copy, suite);
    return copy;
  }

  static void share(SideFiles files, SuiteSettings suite) {
    suite
        .shared()
        .forEach(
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
          requireNonNull(definitions.generate()), "the generate command", suite.compileTimeout());
    }
  }
}
