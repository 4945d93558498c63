package dev.benchline.runner.revision;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Hashes;
import dev.benchline.core.Internal;
import dev.benchline.core.git.Repository;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.process.Children;
import dev.benchline.runner.process.Locks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Checks revisions out into the store. A worktree is reused, so that only what differs is
 * rewritten.
 */
@Internal
public final class Worktrees {
  /** Inside a git hook these point at the user's checkout, and would send every command there. */
  static final ImmutableList<String> WITHOUT_GIT_VARIABLES =
      ImmutableList.of(
          "env",
          "-u",
          "GIT_DIR",
          "-u",
          "GIT_WORK_TREE",
          "-u",
          "GIT_INDEX_FILE",
          "-u",
          "GIT_COMMON_DIR");

  private static final Duration LIMIT = Duration.ofHours(1);

  private final Repository repository;
  private final Workbench bench;

  public Worktrees(Repository repository, Workbench bench) {
    this.repository = repository;
    this.bench = bench;
  }

  /**
   * A worktree for {@code purpose}, which is this job's until it ends. Jobs that run side by side
   * each get one.
   */
  public Path checkOutForJob(String purpose, String commit) throws BenchmarkFailure {
    for (int slot = 1; ; slot++) {
      String name = slot == 1 ? purpose : purpose + "-" + slot;
      Optional<Locks.Held> claim = bench.storeLocks().tryHold(lockOf(name), false);
      if (claim.isPresent()) {
        bench.holdUntilClosed(claim.get());
        return checkOut(name, commit);
      }
    }
  }

  private List<Long> lockOf(String purpose) {
    return List.of(Locks.numberOf(folder(purpose).toString()));
  }

  Locks.Held claim(String purpose) {
    return bench
        .storeLocks()
        .hold(
            lockOf(purpose),
            false,
            bench.children(),
            () ->
                bench
                    .progress()
                    .note("Waiting for another Benchline that uses the store's worktree"));
  }

  Path folder(String purpose) {
    return bench
        .store()
        .folder()
        .resolve("worktrees")
        .resolve(Hashes.of(repository.root()).substring(0, 8))
        .resolve(purpose);
  }

  /** The caller holds the claim. Files that git ignores, such as a build's, are left. */
  Path checkOut(String purpose, String commit) throws BenchmarkFailure {
    Path folder = folder(purpose);
    try (Locks.Held building = bench.machineLock().forBuilding()) {
      if (isOurWorktree(folder)) {
        // A job that was killed may have left git's own lock behind.
        Workspace.delete(
            folder.resolve(ask(folder, Map.of(), "rev-parse", "--git-path", "index.lock")));
        git(folder, "checkout", "--quiet", "--force", "--detach", commit);
        // A checkout leaves the files of a submodule that this revision does not have.
        git(folder, "clean", "--quiet", "-d", "--force", "--force");
      } else {
        Workspace.delete(folder);
        git(
            repository.root(),
            "worktree",
            "add",
            "--quiet",
            "--force",
            "--force",
            "--detach",
            folder.toString(),
            commit);
      }
      if (Files.exists(folder.resolve(".gitmodules"))) {
        // Submodules on a local path are allowed: this revision's code is about to be built and run
        // anyway.
        git(
            folder,
            "-c",
            "protocol.file.allow=always",
            "submodule",
            "--quiet",
            "update",
            "--init",
            "--recursive",
            "--force");
      }
    }
    return folder;
  }

  /**
   * Without its own {@code .git}, a folder in the store would pass for a part of the user's
   * checkout.
   */
  private boolean isOurWorktree(Path folder) {
    try {
      return Files.isRegularFile(folder.resolve(".git"))
          && Files.isSameFile(commonFolder(folder), commonFolder(repository.root()));
    } catch (BenchmarkFailure | IOException broken) {
      return false;
    }
  }

  private Path commonFolder(Path checkout) throws BenchmarkFailure {
    return checkout.resolve(ask(checkout, Map.of(), "rev-parse", "--git-common-dir"));
  }

  /** A commit of the working tree as it is, on no branch. The same files give the same commit. */
  String snapshot() throws BenchmarkFailure {
    Path root = repository.root();
    Path index = bench.workspace().newPath("index");
    try {
      Files.copy(
          root.resolve(ask(root, Map.of(), "rev-parse", "--git-path", "index")),
          index,
          StandardCopyOption.COPY_ATTRIBUTES);
    } catch (IOException e) {
      throw BenchlineException.about(index, e);
    }
    Map<String, String> variables = new HashMap<>(Map.of("GIT_INDEX_FILE", index.toString()));
    for (String role : List.of("GIT_AUTHOR", "GIT_COMMITTER")) {
      variables.putAll(
          Map.of(
              role + "_NAME",
              "Benchline",
              role + "_EMAIL",
              "",
              role + "_DATE",
              "2000-01-01T00:00:00Z"));
    }
    ask(root, variables, "add", "--all");
    return ask(
        root,
        variables,
        "commit-tree",
        "--no-gpg-sign",
        "-p",
        "HEAD",
        "-m",
        "Uncommitted changes",
        ask(root, variables, "write-tree"));
  }

  private void git(Path folder, String... arguments) throws BenchmarkFailure {
    Children.Finished finished = bench.children().run(command(folder, Map.of(), arguments), LIMIT);
    if (!finished.succeeded()) {
      throw new BenchmarkFailure(
          Outcome.Cause.TOOLCHAIN,
          "git " + String.join(" ", arguments) + " failed:\n" + finished.output());
    }
  }

  @CanIgnoreReturnValue
  private String ask(Path folder, Map<String, String> variables, String... arguments)
      throws BenchmarkFailure {
    return bench.ask(command(folder, variables, arguments)).strip();
  }

  private static Command command(Path folder, Map<String, String> variables, String... arguments) {
    return new Command(WITHOUT_GIT_VARIABLES, folder, Map.of("GIT_TERMINAL_PROMPT", "0"))
        .then(
            variables.entrySet().stream()
                .map(variable -> variable.getKey() + "=" + variable.getValue())
                .toList())
        .then(List.of("git", "-c", "core.hooksPath=/dev/null"))
        .then(List.of(arguments));
  }
}
