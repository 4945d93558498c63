package dev.benchline.runner.revision;

import static java.util.stream.Collectors.toMap;

import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.JobContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks out the submodules of a worktree from the objects that the user's checkout has. */
final class Submodules {
  private final JobContext job;

  Submodules(JobContext job) {
    this.job = job;
  }

  /** Only a commit that is nowhere on this machine is fetched. */
  void checkOut(Path worktree, Path usersCheckout) throws BenchmarkFailure {
    GitCalls users = new GitCalls(job, usersCheckout);
    checkOut(
        worktree,
        usersCheckout,
        List.of(
            users.pathOf("modules"),
            usersCheckout.resolve(users.ask("rev-parse", "--git-common-dir")).resolve("modules")));
  }

  /** {@code modules} are the folders in which git keeps the repositories of submodules, by name. */
  private void checkOut(Path worktree, Path usersCheckout, List<Path> modules)
      throws BenchmarkFailure {
    if (!Files.exists(worktree.resolve(".gitmodules"))) {
      return;
    }
    GitCalls git = new GitCalls(job, worktree);
    Map<String, String> names = namesByPath(git);
    for (Map.Entry<String, String> submodule : git.submodules().entrySet()) {
      String path = submodule.getKey();
      List<Path> candidates =
          Stream.concat(
                  Stream.of(usersCheckout.resolve(path).resolve(".git")),
                  modules.stream().map(folder -> folder.resolve(names.getOrDefault(path, path))))
              .filter(Files::exists)
              .toList();
      Optional<GitCalls> lender = lender(candidates, submodule.getValue(), worktree);
      if (lender.isPresent()) {
        Path folder = worktree.resolve(path);
        borrow(folder, lender.get(), submodule.getValue());
        checkOut(folder, usersCheckout.resolve(path), List.of(lender.get().pathOf("modules")));
      } else if (names.containsKey(path)) {
        fetch(git, worktree.resolve(path), path);
      }
    }
  }

  private static Map<String, String> namesByPath(GitCalls git) throws BenchmarkFailure {
    Pattern entry = Pattern.compile("(?s)submodule\\.(.*)\\.path\\n(.*)");
    return git.list("config", "-z", "--file", ".gitmodules", "--list").stream()
        .map(entry::matcher)
        .filter(Matcher::matches)
        .collect(toMap(found -> found.group(2), found -> found.group(1), (a, b) -> b));
  }

  private Optional<GitCalls> lender(List<Path> repositories, String commit, Path anywhere)
      throws BenchmarkFailure {
    for (Path repository : repositories) {
      // The folder that a submodule's repository names as its work tree may be gone.
      GitCalls git =
          new GitCalls(job, anywhere)
              .with("GIT_DIR", repository.toString())
              .with("GIT_WORK_TREE", anywhere.toString());
      if (git.succeeds("cat-file", "-e", commit + "^{tree}")) {
        return Optional.of(git);
      }
    }
    return Optional.empty();
  }

  private void borrow(Path folder, GitCalls lender, String commit) throws BenchmarkFailure {
    if (!Files.isDirectory(folder.resolve(".git"))) {
      Workspace.delete(folder);
    }
    GitCalls git = new GitCalls(job, folder);
    git.borrowFrom(lender);
    git.switchTo(commit);
  }

  /**
   * A local path is allowed as its address: this revision's code is about to be built and run
   * anyway.
   */
  private static void fetch(GitCalls git, Path folder, String path) throws BenchmarkFailure {
    if (Files.isDirectory(folder.resolve(".git"))) {
      Workspace.delete(folder);
    }
    git.run(
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "--quiet",
        "update",
        "--init",
        "--recursive",
        "--force",
        "--",
        path);
  }
}
