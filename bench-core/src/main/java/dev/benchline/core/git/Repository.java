package dev.benchline.core.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Revision;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A git checkout. Nothing here changes it. */
public final class Repository {
  private final Path root;

  private Repository(Path root) {
    this.root = root;
  }

  /** The checkout that {@code path} lies in. */
  public static Optional<Repository> containing(Path path) {
    return Stream.iterate(path.toAbsolutePath().normalize(), Objects::nonNull, Path::getParent)
        .filter(folder -> Files.exists(folder.resolve(".git")))
        .findFirst()
        .map(Repository::new);
  }

  public Path root() {
    return root;
  }

  /** What is checked out; unknown before the first commit, or where git is not installed. */
  public Revision head() {
    String commit = commit("HEAD").orElse(null);
    if (commit == null) {
      return Revision.UNKNOWN;
    }
    String branch = ask("symbolic-ref", "--quiet", "--short", "HEAD").orElse("");
    boolean dirty = !ask("status", "--porcelain", "--untracked-files=no").orElse("").isEmpty();
    return new Revision(commit, branch, dirty, "");
  }

  /** The full id of the commit that {@code name} stands for. */
  public Optional<String> commit(String name) {
    return ask("rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}");
  }

  /** As {@link #commit}, for a name that the user gave. */
  public String requireCommit(String name) {
    return commit(name)
        .orElseThrow(
            () -> {
              boolean shallow =
                  ask("rev-parse", "--is-shallow-repository").orElse("").equals("true");
              return new BenchlineException(
                  name
                      + ": no such commit in "
                      + root
                      + (shallow
                          ? "; this is a shallow clone, so try \"git fetch --unshallow\""
                          : ""));
            });
  }

  /**
   * The one commit that a name stands for, or those of {@code A..B} along first parents, oldest
   * first.
   */
  public List<String> commits(String nameOrRange) {
    int dots = nameOrRange.indexOf("..");
    if (dots < 0) {
      return List.of(requireCommit(nameOrRange));
    }
    String range =
        Stream.of(nameOrRange.substring(0, dots), nameOrRange.substring(dots + 2))
            .map(end -> requireCommit(end.isEmpty() ? "HEAD" : end))
            .collect(joining(".."));
    return ask("rev-list", "--first-parent", "--reverse", range).orElse("").lines().toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Repository repository && root.equals(repository.root);
  }

  @Override
  public int hashCode() {
    return root.hashCode();
  }

  /** What git prints, or nothing if it fails. */
  private Optional<String> ask(String... arguments) {
    List<String> command =
        new ArrayList<>(List.of("git", "--no-optional-locks", "-C", root.toString()));
    command.addAll(List.of(arguments));
    try {
      Process git =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
      git.getOutputStream().close();
      try (InputStream out = git.getInputStream()) {
        String answer = new String(out.readAllBytes(), UTF_8).strip();
        return git.onExit().join().exitValue() == 0 ? Optional.of(answer) : Optional.empty();
      }
    } catch (IOException gitIsMissing) {
      return Optional.empty();
    }
  }
}
