package dev.benchline.runner.source;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Revision;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.FileKinds;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.isolation.Isolator;
import dev.benchline.runner.revision.CompilerBuilds;
import dev.benchline.runner.revision.CompilerRecipe;
import dev.benchline.runner.revision.Worktrees;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Makes the checkouts of one job. */
public final class Checkouts {
  final SuiteOptions suite;
  final Checkout.Use use;
  final TreeFolders folders;
  private final Map<Path, Isolator> isolators = new ConcurrentHashMap<>();
  private final Backends backends;
  private final JobContext job;
  private final Map<List<Object>, CompilerBuilds> compilers = new HashMap<>();
  private final Map<Path, ProjectFiles> listings = new HashMap<>();
  private final Map<Checkout, CompilerBuilds> builtBy = new HashMap<>();

  public Checkouts(SuiteOptions suite, Checkout.Use use, Backends backends, JobContext job) {
    this.suite = suite;
    this.use = use;
    this.backends = backends;
    this.job = job;
    this.folders = new TreeFolders(job);
    job.processes().passOn(suite.passedVariables);
    job.redaction().inProject(suite.root, job.store().folder());
  }

  /**
   * Copies one side's files.
   *
   * @param folder where the suite's paths are looked up; null for the working folder
   * @param name of a revision; null for the working tree as it is
   */
  public Checkout make(@Nullable Path folder, @Nullable String name, List<VariantChoice> choices) {
    SideFiles users = usersFiles(folder, name != null);
    Repository ofSuite = Repository.containing(users.root()).orElse(null);
    Repository tested = suite.repository == null ? ofSuite : suite.repository;
    Revision revision = revision(name, tested, ofSuite);
    boolean isOfSuite = name != null && tested != null && tested.equals(ofSuite);
    Attempt<Definitions> read =
        Attempt.of(
            () -> {
              Path file = users.root().resolve(Definitions.FILE_NAME);
              return isOfSuite
                  ? definitionsAt(revision, file, requireNonNull(tested))
                  : folder != null && Files.isRegularFile(file)
                      ? suite.definitionsReader.apply(file)
                      : Definitions.NONE;
            });
    Definitions own = read.ifSucceeded().orElse(Definitions.NONE);
    Definitions all = own.or(suite.definitions);
    List<Variant> variants =
        choices.stream().map(choice -> choice.in(all).within(job.environment())).toList();
    variants.forEach(variant -> job.redaction().learn(variant.environment()));

    if (suite.recipe() != null
        && !suite.skipCompilation
        && variants.stream().anyMatch(variant -> variant.compiler().isEmpty())) {
      if (tested == null || !revision.isCommit()) {
        throw new BenchlineException(
            "[compiler] needs a git checkout with a commit to build; name it with --repo");
      }
      Revision built = name == null && hasUntrackedCode(tested) ? revision.asDirty() : revision;
      Attempt<Path> compiler =
          Attempt.of(
              () -> {
                read.get();
                return compilerBuilds(requireNonNull(all.recipe()), tested).compilerAt(built);
              });
      Variant withCompiler =
          Variant.PLAIN
              .within(job.environment())
              .withCompiler(compiler.ifSucceeded().map(Path::toString).orElse(""));
      Checkout checkout =
          new Checkout(
              this,
              name == null,
              users,
              built,
              own,
              Lists.transform(variants, withCompiler::overlaidWith),
              compiler.failure());
      builtBy.put(checkout, compilerBuilds(requireNonNull(all.recipe()), tested));
      return checkout;
    } else if (name == null) {
      return new Checkout(this, true, users, revision, own, variants, read.failure());
    } else if (suite.recipe() != null || !isOfSuite) {
      throw new BenchlineException(
          suite.recipe() != null
              ? "a revision picks the compiler to build, so it cannot be combined with a named compiler or --skip-compilation"
              : "the suite is not in the repository under test, so a revision changes nothing; say how to build the compiler, under [compiler] in benchline.toml");
    }
    SideFiles files = inWorktree(users, requireNonNull(tested), revision);
    Checkout checkout = new Checkout(this, false, files, revision, own, variants, read.failure());
    checkout.lendKernels(backends);
    return checkout;
  }

  /**
   * A project in a repository may use any of its files; a folder given with {@code dir=} stands
   * alone.
   */
  private SideFiles usersFiles(@Nullable Path folder, boolean isRevision) {
    if (suite.sameSuite && folder != null) {
      throw new BenchlineException(
          "--same-suite is for revisions, and a folder given with dir= is measured as it is; drop one of them");
    }
    Path project = SideFiles.realPath(suite.root);
    Path root = folder == null ? project : SideFiles.realPath(folder);
    boolean inRepository = isRevision || (folder == null && ProjectFiles.isKnownToGit(root, job));
    Path top = inRepository ? Repository.containing(root).map(Repository::root).orElse(root) : root;
    job.redaction().rename(top, project.relativize(top));
    job.redaction().rename(root, project.relativize(root));
    return new SideFiles(
        top, root, listing(top), project, folder == null ? job.environment().folder() : root, job);
  }

  /** Empty unless the checkout's compiler was built from its revision. */
  public Optional<CompilerBuilds> compilerBuildsOf(Checkout checkout) {
    return Optional.ofNullable(builtBy.get(checkout));
  }

  /** For the sides that stand for this folder of the user's. */
  public Isolator isolator(Path top) {
    return isolators.computeIfAbsent(top, unused -> new Isolator(top, folders::inStore, job));
  }

  private ProjectFiles listing(Path top) {
    return listings.computeIfAbsent(top, unused -> new ProjectFiles(top, job));
  }

  private Definitions definitionsAt(Revision revision, Path file, Repository repository)
      throws BenchmarkFailure {
    Path copy = new Worktrees(repository, job).fileAt(revision.id(), file).orElse(null);
    try {
      return copy == null ? Definitions.NONE : suite.definitionsReader.apply(copy);
    } catch (BenchlineException e) {
      throw new BenchmarkFailure(
          Outcome.Cause.DATA,
          String.valueOf(e.getMessage())
              .replace(String.valueOf(copy), revision.shortId() + ":" + Definitions.FILE_NAME));
    }
  }

  private boolean hasUntrackedCode(Repository repository) {
    return listing(repository.root()).untracked().stream().anyMatch(FileKinds::isCode);
  }

  private CompilerBuilds compilerBuilds(CompilerRecipe recipe, Repository tested) {
    return compilers.computeIfAbsent(
        List.of(tested.root(), recipe.command(), recipe.executable()),
        unused -> new CompilerBuilds(recipe, tested, job));
  }

  private SideFiles inWorktree(SideFiles users, Repository repository, Revision revision) {
    for (Path path : Lists.transform(suite.paths, users::locate)) {
      if (!(Files.exists(path) ? SideFiles.realPath(path) : path.normalize())
          .startsWith(repository.root())) {
        throw new BenchlineException(
            path + " is outside the repository " + repository.root() + ", so it has no revisions");
      }
    }
    Path worktree =
        SideFiles.realPath(new Worktrees(repository, job).checkOutForJob(revision.id()));
    return users.in(new SideTree(worktree, users.top(), job));
  }

  private static Revision revision(
      @Nullable String name, @Nullable Repository tested, @Nullable Repository ofSuite) {
    if (tested == null && name != null) {
      throw new BenchlineException(
          "there is no git repository to find "
              + name
              + " in; compare two folders with dir=, or name one with --repo");
    } else if (tested == null) {
      return Revision.UNKNOWN;
    }
    Revision revision = name == null ? tested.head() : Revision.label(tested.requireCommit(name));
    return ofSuite == null || ofSuite.equals(tested)
        ? revision
        : revision.withSuite(ofSuite.head().id());
  }
}
