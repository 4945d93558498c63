package dev.benchline.runner.revision;

import static java.util.stream.Collectors.toMap;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.git.Git;
import dev.benchline.core.store.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;

/** A folder in the store that git fills. */
@Internal
public record WorkingCopy(Git git) {
  /** The commit that the index has for each submodule, by its path. */
  Map<String, String> submodules() {
    return git.list("ls-files", "-z", "--stage").stream()
        .filter(entry -> entry.startsWith("160000 "))
        .collect(
            toMap(
                entry -> entry.substring(entry.indexOf('\t') + 1),
                entry -> entry.split(" ", 3)[1],
                (a, b) -> b));
  }

  /** Leaves the files of a commit and no others, so that nothing built from another is used. */
  void switchTo(String commit) {
    // A job that was killed may have left git's own lock behind.
    Workspace.delete(git.pathOf("index.lock"));
    git.run("checkout", "--quiet", "--force", "--detach", commit);
    git.run("clean", "--quiet", "-d", "-x", "--force", "--force");
  }

  /** Makes the folder a repository that reads the objects of {@code lender}, and has its tags. */
  public void borrowFrom(Git lender) {
    Path own = git.folder().resolve(".git");
    Path shallow = lender.pathOf("shallow");
    try {
      Files.createDirectories(git.folder());
      git.run(
          "init",
          "--quiet",
          "--template=",
          "--object-format=" + lender.run("rev-parse", "--show-object-format"));
      Files.writeString(
          Files.createDirectories(own.resolve("objects/info")).resolve("alternates"),
          lender.pathOf("objects") + "\n");
      Files.writeString(
          own.resolve("packed-refs"),
          lender.call("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags").require());
      if (Files.exists(shallow)) {
        Files.copy(shallow, own.resolve("shallow"), StandardCopyOption.REPLACE_EXISTING);
      }
    } catch (IOException e) {
      throw BenchlineException.about(own, e);
    }
  }
}
