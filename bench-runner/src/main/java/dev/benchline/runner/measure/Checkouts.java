package dev.benchline.runner.measure;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Revision;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.revision.CompilerBuilds;
import dev.benchline.runner.revision.CompilerRecipe;
import dev.benchline.runner.revision.Worktrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes the checkouts of one job. */
final class Checkouts {
  private final Suite suite;
  private final Workbench bench;
  private final Map<Path, CompilerBuilds> compilers = new HashMap<>();

  Checkouts(Suite suite, Workbench bench) {
    this.suite = suite;
    this.bench = bench;
  }

  /** {@code purpose} names the worktree, so that two sides can be checked out at once. */
  Checkout make(Source source, String purpose, boolean needsCompiler) {
    Path folder =
        source.folder() == null ? Path.of("").toAbsolutePath() : realPath(source.folder());
    Path root = source.folder() == null ? realPath(suite.root) : folder;
    Repository ofSuite = Repository.containing(root).orElse(null);
    Repository tested = suite.repository == null ? ofSuite : suite.repository;
    Revision revision = revision(source.revision(), tested, ofSuite);
    Function<String, Path> locate = typed -> folder.resolve(typed);
    CompilerRecipe recipe = suite.recipe;
    if (recipe != null && needsCompiler && !suite.skipCompilation) {
      if (tested == null || !revision.isCommit()) {
        throw new BenchlineException(
            "[compiler] needs a git checkout with a commit to build; name it with --repo");
      }
      CompilerBuilds builds =
          compilers.computeIfAbsent(
              tested.root(), unused -> new CompilerBuilds(recipe, tested, bench));
      return new Checkout(
          purpose,
          locate,
          root,
          root,
          revision,
          Attempt.of(() -> builds.compilerAt(revision).toString()));
    } else if (source.revision() == null) {
      return new Checkout(purpose, locate, root, root, revision, Attempt.of(() -> ""));
    } else if (recipe != null || ofSuite == null || !ofSuite.equals(tested)) {
      throw new BenchlineException(
          recipe != null
              ? "a revision picks the compiler to build, so it cannot be combined with a named compiler or --skip-compilation"
              : "the suite is not in the repository under test, so a revision changes nothing; say how to build the compiler, under [compiler] in benchline.toml");
    }
    return inWorktree(ofSuite, purpose, locate, root, revision);
  }

  private Checkout inWorktree(
      Repository repository,
      String purpose,
      Function<String, Path> locate,
      Path root,
      Revision revision) {
    Path worktree;
    try {
      worktree = realPath(new Worktrees(repository, bench).checkOutForJob(purpose, revision.id()));
    } catch (BenchmarkFailure e) {
      throw new BenchlineException(String.valueOf(e.getMessage()), e);
    }
    UnaryOperator<Path> moved =
        path -> {
          Path real = Files.exists(path) ? realPath(path) : path.normalize();
          if (!real.startsWith(repository.root())) {
            throw new BenchlineException(
                path
                    + " is outside the repository "
                    + repository.root()
                    + ", so it has no revisions");
          }
          return worktree.resolve(repository.root().relativize(real));
        };
    return new Checkout(
        purpose, locate.andThen(moved), moved.apply(root), root, revision, Attempt.of(() -> ""));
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

  private static Path realPath(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw BenchlineException.about(path, e);
    }
  }
}
