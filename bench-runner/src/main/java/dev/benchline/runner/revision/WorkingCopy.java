package dev.benchline.runner.revision;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.io.ByteStreams;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.git.Git;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.suite.SourceText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;

/** A folder in the store that git fills. */
@Internal
public record WorkingCopy(Git git) {
  /**
   * A folder with links to the objects and settings of the user's repository. In a side's view,
   * where the side's repository covers the user's, that one is mounted here.
   */
  public static final String LENDER = ".git/lender";

  /** The commit that the index has for each submodule, by its path. */
  public Map<String, String> submodules() {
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

  /**
   * Makes a copy of the files of {@code original} a repository at its commit.
   *
   * @param ignored a name that git is to overlook
   */
  public void imitate(Git original, String ignored) {
    borrowFrom(original);
    git.run("update-ref", "--no-deref", "HEAD", original.run("rev-parse", "HEAD"));
    git.run("read-tree", "HEAD");
    if (original
        .run("config", "--type=bool", "--default=false", "core.sparseCheckout")
        .equals("true")) {
      String absent =
          original.list("ls-files", "-z", "-t").stream()
              .filter(entry -> entry.startsWith("S "))
              .map(entry -> entry.substring(2) + "\0")
              .collect(joining());
      git.call(absent, ByteStreams::exhaust, "update-index", "--skip-worktree", "-z", "--stdin")
          .require();
    }
    Path patterns = original.pathOf("info/exclude");
    byte[] excluded =
        ((Files.exists(patterns) ? SourceText.read(patterns) : "") + "\n" + ignored + "\n")
            .getBytes(UTF_8);
    AtomicFiles.write(git.folder().resolve(".git/info/exclude"), out -> out.write(excluded));
  }

  /**
   * Makes the folder a repository that reads the objects of {@code lender}, and has its tags and
   * settings.
   */
  void borrowFrom(Git lender) {
    Path own = git.folder().resolve(".git");
    Path shallow = lender.pathOf("shallow");
    try {
      Files.createDirectories(git.folder());
      git.run(
          "init",
          "--quiet",
          "--template=",
          "--object-format=" + lender.run("rev-parse", "--show-object-format"));
      linkTo(lender, own);
      // A partial clone's settings say where the objects are that it lacks.
      git.run("config", "include.path", "lender/config");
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

  /** A lender that borrows its objects itself stands for its own lender. */
  static void linkTo(Git lender, Path repository) throws IOException {
    Path objects = lender.pathOf("objects");
    Path further = objects.resolveSibling("lender/objects");
    Path lent = Files.isSymbolicLink(further) ? Files.readSymbolicLink(further) : objects;
    Path links = repository.resolve("lender");
    Workspace.delete(links);
    Files.createSymbolicLink(Files.createDirectory(links).resolve("objects"), lent);
    Files.createSymbolicLink(links.resolve("config"), lent.resolveSibling("config"));
    Files.writeString(
        Files.createDirectories(repository.resolve("objects/info")).resolve("alternates"),
        "../lender/objects\n");
  }
}
