package dev.benchline.runner.revision;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Hashes;
import dev.benchline.core.Internal;
import dev.benchline.core.git.Repository;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.process.Locks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;

/**
 * Checks revisions out into the store. A worktree is reused, so that only what differs is
 * rewritten.
 */
@Internal
public final class Worktrees {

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
    GitCalls git = new GitCalls(bench, folder);
    try (Locks.Held building = bench.machineLock().forBuilding()) {
      GitCalls home = home();
      if (isWorktreeOf(home, folder)) {
        // A job that was killed may have left git's own lock behind.
        Workspace.delete(git.pathOf("index.lock"));
        git.run("checkout", "--quiet", "--force", "--detach", commit);
        // A checkout leaves the files of a submodule that this revision does not have.
        git.run("clean", "--quiet", "-d", "--force", "--force");
      } else {
        Workspace.delete(folder);
        home.run(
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
        git.run(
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
  private boolean isWorktreeOf(GitCalls home, Path folder) {
    try {
      return Files.isRegularFile(folder.resolve(".git"))
          && Files.isSameFile(
              new GitCalls(bench, folder).pathOf("objects"), home.pathOf("objects"));
    } catch (BenchmarkFailure | IOException broken) {
      return false;
    }
  }

  /**
   * Where worktrees are listed and snapshots written: the repository, or for a read-only one a
   * stand-in that borrows its objects.
   */
  private GitCalls home() throws BenchmarkFailure {
    GitCalls own = new GitCalls(bench, repository.root());
    Path objects = own.pathOf("objects");
    if (Files.isWritable(objects)) {
      return own;
    }
    Path standIn = folder("stand-in.git");
    GitCalls git = own.with("GIT_DIR", standIn.toString());
    Path borrowed = standIn.resolve("objects/info/alternates");
    if (!Files.exists(borrowed)) {
      own.run(
          "init",
          "--quiet",
          "--bare",
          "--object-format=" + own.ask("rev-parse", "--show-object-format"),
          standIn.toString());
      // Submodules may be addressed from it.
      git.run(
          "config",
          "remote.origin.url",
          own.ask("config", "--default", repository.root().toString(), "remote.origin.url"));
      AtomicFiles.write(borrowed, out -> out.write(objects.toString().getBytes(UTF_8)));
    }
    return git;
  }

  /** A commit of the working tree as it is, on no branch. The same files give the same commit. */
  String snapshot() throws BenchmarkFailure {
    Path root = repository.root();
    Path index = bench.workspace().newPath("index");
    try {
      Files.copy(
          new GitCalls(bench, root).pathOf("index"), index, StandardCopyOption.COPY_ATTRIBUTES);
    } catch (IOException e) {
      throw BenchlineException.about(index, e);
    }
    GitCalls git =
        home().with("GIT_WORK_TREE", root.toString()).with("GIT_INDEX_FILE", index.toString());
    for (String role : List.of("GIT_AUTHOR", "GIT_COMMITTER")) {
      git =
          git.with(role + "_NAME", "Benchline")
              .with(role + "_EMAIL", "")
              .with(role + "_DATE", "2000-01-01T00:00:00Z");
    }
    git.run("add", "--all");
    return git.ask(
        "commit-tree",
        "--no-gpg-sign",
        "-p",
        repository.requireCommit("HEAD"),
        "-m",
        "Uncommitted changes",
        git.ask("write-tree"));
  }
}
