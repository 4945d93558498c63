package dev.benchline.runner.revision;

import static java.util.stream.Collectors.toMap;

import dev.benchline.core.git.Git;
import dev.benchline.core.store.Workspace;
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

  /**
   * One that was never initialised stays an empty folder. Of another, only a commit that is nowhere
   * on this machine is fetched.
   */
  void checkOut(Path worktree, Path usersCheckout) {
    Git users = job.git(usersCheckout);
    checkOut(
        worktree,
        usersCheckout,
        List.of(
            users.pathOf("modules"),
            usersCheckout.resolve(users.run("rev-parse", "--git-common-dir")).resolve("modules")));
  }

  /** {@code modules} are the folders in which git keeps the repositories of submodules, by name. */
  private void checkOut(Path worktree, Path usersCheckout, List<Path> modules) {
    if (!Files.exists(worktree.resolve(".gitmodules"))) {
      return;
    }
    Git git = job.git(worktree);
    Map<String, String> names = namesByPath(git);
    for (Map.Entry<String, String> submodule : new WorkingCopy(git).submodules().entrySet()) {
      String path = submodule.getKey();
      List<Path> candidates =
          Stream.concat(
                  Stream.of(usersCheckout.resolve(path).resolve(".git")),
                  modules.stream().map(folder -> folder.resolve(names.getOrDefault(path, path))))
              .filter(Files::exists)
              .toList();
      Optional<Git> lender = lender(candidates, submodule.getValue(), worktree);
      if (lender.isPresent()) {
        Path folder = worktree.resolve(path);
        borrow(folder, lender.get(), submodule.getValue());
        checkOut(folder, usersCheckout.resolve(path), List.of(lender.get().pathOf("modules")));
      } else if (names.containsKey(path) && !candidates.isEmpty()) {
        fetch(git, worktree.resolve(path), path);
      }
    }
  }

  private static Map<String, String> namesByPath(Git git) {
    Pattern entry = Pattern.compile("(?s)submodule\\.(.*)\\.path\\n(.*)");
    return git.list("config", "-z", "--file", ".gitmodules", "--list").stream()
        .map(entry::matcher)
        .filter(Matcher::matches)
        .collect(toMap(found -> found.group(2), found -> found.group(1), (a, b) -> b));
  }

  private Optional<Git> lender(List<Path> repositories, String commit, Path anywhere) {
    for (Path repository : repositories) {
      // The folder that a submodule's repository names as its work tree may be gone.
      Git git =
          job.git(anywhere)
              .with("GIT_DIR", repository.toString())
              .with("GIT_WORK_TREE", anywhere.toString());
      if (git.succeeds("cat-file", "-e", commit + "^{tree}")) {
        return Optional.of(git);
      }
    }
    return Optional.empty();
  }

  private void borrow(Path folder, Git lender, String commit) {
    if (!Files.isDirectory(folder.resolve(".git"))) {
      Workspace.delete(folder);
    }
    Git git = job.git(folder);
    new WorkingCopy(git).borrowFrom(lender);
    new WorkingCopy(git).switchTo(commit);
  }

  /**
   * A local path is allowed as its address: this revision's code is about to be built and run
   * anyway.
   */
  private static void fetch(Git git, Path folder, String path) {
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
