package dev.benchline.runner.revision;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Hashes;
import dev.benchline.core.Internal;
import dev.benchline.core.git.Git;
import dev.benchline.core.git.Repository;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Locks;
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
  private final JobContext job;

  public Worktrees(Repository repository, JobContext job) {
    this.repository = repository;
    this.job = job;
  }

  /** A worktree that is this job's until it ends. Jobs that run side by side each get one. */
  public Path checkOutForJob(String commit) {
    return checkOut(job.claimFolder(folder("sides")), commit);
  }

  private List<Long> lockOf(String purpose) {
    return List.of(Locks.numberOf(folder(purpose).toString()));
  }

  Locks.Held claim(String purpose) {
    return job.storeLocks()
        .hold(
            lockOf(purpose),
            false,
            job.processes(),
            () ->
                job.progress()
                    .note("Waiting for another Benchline that uses the store's worktree"));
  }

  Path folder(String purpose) {
    return job.store()
        .folder()
        .resolve("worktrees")
        .resolve(Hashes.of(repository.root()).substring(0, 8))
        .resolve(purpose);
  }

  /** The caller holds the claim. */
  Path checkOut(Path folder, String commit) {
    Git git = job.git(folder);
    try (Locks.Held building = job.machineLock().forBuilding()) {
      Git home = home();
      if (isWorktreeOf(home, folder)) {
        new WorkingCopy(git).switchTo(commit);
      } else {
        Workspace.delete(folder);
        home.with("GIT_CONFIG_PARAMETERS", "'checkout.workers=0'")
            .run(
                "worktree",
                "add",
                "--quiet",
                "--force",
                "--force",
                "--detach",
                folder.toString(),
                commit);
      }
      new Submodules(job).checkOut(folder, repository.root());
    }
    return folder;
  }

  /**
   * Without its own {@code .git}, a folder in the store would pass for a part of the user's
   * checkout.
   */
  private boolean isWorktreeOf(Git home, Path folder) {
    try {
      return Files.isRegularFile(folder.resolve(".git"))
          && Files.isSameFile(job.git(folder).pathOf("objects"), home.pathOf("objects"));
    } catch (Git.Failure | IOException broken) {
      return false;
    }
  }

  /**
   * Where worktrees are listed and snapshots written: the repository, or for a read-only one a
   * stand-in that borrows its objects.
   */
  private Git home() {
    Git own = job.git(repository.root());
    Path objects = own.pathOf("objects");
    if (Files.isWritable(objects)) {
      return own;
    }
    Path standIn = folder("stand-in.git");
    Git git = own.with("GIT_DIR", standIn.toString());
    if (!Files.exists(standIn.resolve("lender/objects"))) {
      own.run(
          "init",
          "--quiet",
          "--bare",
          "--object-format=" + own.run("rev-parse", "--show-object-format"),
          standIn.toString());
      // Submodules may be addressed from it.
      git.run(
          "config",
          "remote.origin.url",
          own.run("config", "--default", repository.root().toString(), "remote.origin.url"));
      try {
        WorkingCopy.linkTo(own, standIn);
      } catch (IOException e) {
        throw BenchlineException.about(standIn, e);
      }
    }
    return git;
  }

  /** A commit of the working tree as it is, on no branch. The same files give the same commit. */
  String snapshot() {
    return snapshot(repository.root(), home());
  }

  /** The same, of one of the job's own worktrees. */
  String snapshotOf(Path worktree) {
    return snapshot(worktree, job.git(worktree));
  }

  private String snapshot(Path root, Git objects) {
    Git own = job.git(root);
    Path index = job.workspace().newPath("index");
    try {
      Files.copy(own.pathOf("index"), index, StandardCopyOption.COPY_ATTRIBUTES);
    } catch (IOException e) {
      throw BenchlineException.about(index, e);
    }
    Git git =
        objects.with("GIT_WORK_TREE", root.toString()).with("GIT_INDEX_FILE", index.toString());
    for (String role : List.of("GIT_AUTHOR", "GIT_COMMITTER")) {
      git =
          git.with(role + "_NAME", "Benchline")
              .with(role + "_EMAIL", "")
              .with(role + "_DATE", "2000-01-01T00:00:00Z");
    }
    git.run("add", "--all");
    for (String path : new WorkingCopy(own).submodules().keySet()) {
      Git submodule = job.git(root.resolve(path));
      if (Files.exists(root.resolve(path).resolve(".git"))
          && !submodule.with("GIT_OPTIONAL_LOCKS", "0").run("status", "--porcelain").isEmpty()) {
        git.run(
            "update-index", "--cacheinfo", "160000", snapshot(root.resolve(path), submodule), path);
      }
    }
    return git.run(
        "commit-tree",
        "--no-gpg-sign",
        "-p",
        own.run("rev-parse", "HEAD"),
        "-m",
        "Uncommitted changes",
        git.run("write-tree"));
  }

  /** Copies one file of a commit into the workspace; empty if the commit lacks it. */
  public Optional<Path> fileAt(String commit, Path file) {
    Git git = job.git(repository.root());
    String name = commit + ":" + repository.root().relativize(file);
    if (!git.succeeds("cat-file", "-e", name)) {
      return Optional.empty();
    }
    byte[] text = git.run("cat-file", "blob", name).getBytes(UTF_8);
    Path copy = job.workspace().newPath("revision").resolve(file.getFileName());
    AtomicFiles.write(copy, out -> out.write(text));
    return Optional.of(copy);
  }
}
