package dev.benchline.core.git;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Revision;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A git checkout. Nothing here changes it. */
public final class Repository {
  private static final int FATAL = 128;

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

  /** When the commit that is checked out was made. */
  @Internal
  public Optional<Instant> headDate() {
    return ask("log", "-1", "--no-show-signature", "--format=%ct", "HEAD", "--")
        .map(Long::parseLong)
        .map(Instant::ofEpochSecond);
  }

  /** The full id of the commit that {@code name} stands for. */
  public Optional<String> commit(String name) {
    return ask("rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}");
  }

  /** As {@link #commit}, for a name that the user gave. */
  public String requireCommit(String name) {
    return commit(name).orElseThrow(() -> missingHistory(name + ": no such commit in " + root));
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

  /** Where git keeps this checkout's own state. */
  @Internal
  public Optional<Path> gitFolder() {
    Path usual = root.resolve(".git");
    return Files.isDirectory(usual)
        ? Optional.of(usual)
        : ask("rev-parse", "--absolute-git-dir").map(Path::of);
  }

  /** Whether a commit has a file, by its path from the root. */
  @Internal
  public boolean has(String commit, Path file) {
    return ask("rev-parse", "--verify", "--quiet", commit + ":" + file).isPresent();
  }

  /** The commits that a tag, a branch here or on a remote, or the checkout reaches. */
  @Internal
  public Set<String> liveCommits() {
    return ask("rev-list", "--tags", "--branches", "--remotes", "HEAD", "--")
        .orElseThrow(() -> new BenchlineException("git cannot list the commits of " + root))
        .lines()
        .collect(toSet());
  }

  /** Whether it was cloned with only some of its remote's branches. */
  @Internal
  public boolean lacksBranches() {
    return ask("config", "--get-all", "remote.origin.fetch")
        .filter(refspecs -> !refspecs.contains("refs/heads/*"))
        .isPresent();
  }

  public boolean isShallow() {
    return ask("rev-parse", "--is-shallow-repository").orElse("").equals("true");
  }

  /** How to get the rest of history, if this is a shallow clone. */
  @Internal
  public Optional<String> shallowness() {
    return isShallow()
        ? Optional.of(
            root
                + " is a shallow clone, so earlier commits cannot be found; run \"git fetch --unshallow\", or check out with \"fetch-depth: 0\" (GitHub) or \"GIT_DEPTH: 0\" (GitLab)")
        : Optional.empty();
  }

  /** An error that a shallow clone would explain. */
  @Internal
  public BenchlineException missingHistory(String problem) {
    return new BenchlineException(problem + shallowness().map(advice -> "\n" + advice).orElse(""));
  }

  /** A commit and its first parents, newest first. */
  public List<String> firstParents(String commit) {
    return ask("rev-list", "--first-parent", "--end-of-options", commit, "--")
        .orElse("")
        .lines()
        .toList();
  }

  /** The first parents from {@code oldest} to {@code newest}, both included, in that order. */
  @Internal
  public List<Commit> log(String oldest, String newest) {
    return Stream.of(List.of("-1", oldest), List.of("--reverse", oldest + ".." + newest))
        .flatMap(
            which ->
                ask(
                        "log",
                        "--first-parent",
                        "--no-show-signature",
                        "--format=%H %ct %s",
                        which.get(0),
                        "--end-of-options",
                        which.get(1),
                        "--")
                    .orElse("")
                    .lines())
        .map(line -> (line + " ").split(" ", 3))
        .filter(parts -> parts.length == 3 && Revision.label(parts[0]).isCommit())
        .map(
            parts ->
                new Commit(
                    parts[0], Instant.ofEpochSecond(Long.parseLong(parts[1])), parts[2].strip()))
        .toList();
  }

  /**
   * The commit of each tag and branch. Where {@code origin} has branches, those that it lacks are
   * private, and left out.
   */
  @Internal
  public Map<String, String> sharedNames() {
    Map<String, String> local = references("refs/heads/");
    Map<String, String> remote = references("refs/remotes/origin/");
    Map<String, String> names = new TreeMap<>(remote);
    names.putAll(Maps.filterKeys(local, name -> remote.isEmpty() || remote.containsKey(name)));
    names.putAll(references("refs/tags/"));
    return names;
  }

  private Map<String, String> references(String folder) {
    // An annotated tag is an object of its own, which the star looks through.
    return ask(
            "for-each-ref",
            "--format=%(refname) %(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end)",
            folder)
        .orElse("")
        .lines()
        .map(line -> line.split(" ", 2))
        .collect(toMap(parts -> parts[0].substring(folder.length()), parts -> parts[1]));
  }

  /** The best common ancestor of {@code commit} and any of {@code others}. */
  public Optional<String> mergeBase(String commit, List<String> others) {
    return ask(
        Stream.concat(Stream.of("merge-base", "--end-of-options", commit), others.stream())
            .toArray(String[]::new));
  }

  /**
   * The commits that a branch is at, here and on {@code origin}, since either may be behind.
   *
   * @param branch empty for the default branch
   */
  public List<String> tips(String branch) {
    String name = branch.isEmpty() ? defaultBranch() : branch;
    return name.isEmpty()
        ? List.of()
        : Stream.of("origin/" + name, name)
            .flatMap(ref -> commit(ref).stream())
            .distinct()
            .toList();
  }

  /**
   * That of {@code origin}, else {@code main} or {@code master}; empty if there is none of them.
   */
  public String defaultBranch() {
    return ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
        .map(ref -> ref.replace("refs/remotes/origin/", ""))
        .or(() -> Stream.of("main", "master").filter(name -> !tips(name).isEmpty()).findFirst())
        .orElse("");
  }

  /** The first line of the message of each of these commits that the repository has. */
  public Map<String, String> subjects(Collection<String> commits) {
    Map<String, String> subjects = new HashMap<>();
    for (List<String> some : Iterables.partition(commits, 1000)) {
      Stream<String> log =
          Stream.of(
              "log",
              "--no-walk",
              "--ignore-missing",
              "--no-show-signature",
              "--format=%H %s",
              "--end-of-options");
      ask(Stream.concat(log, some.stream()).toArray(String[]::new))
          .orElse("")
          .lines()
          .map(line -> (line + " ").split(" ", 2))
          .forEach(parts -> subjects.put(parts[0], parts[1].strip()));
    }
    return subjects;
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
    Git git = Git.in(root).with("GIT_OPTIONAL_LOCKS", "0");
    Git.Result<String> answer;
    try {
      answer = git.call(arguments);
    } catch (Git.Failure gitIsMissing) {
      return Optional.empty();
    }
    if (answer.status() == FATAL) {
      requireAccepted(git.with("LC_ALL", "C").call("rev-parse", "--git-dir"));
    }
    return answer.status() == 0 ? Optional.of(answer.output().strip()) : Optional.empty();
  }

  /** A checkout that git refuses would otherwise pass for one with no commit. */
  private void requireAccepted(Git.Result<String> probe) {
    if (probe.status() != 0 && !probe.errors().contains("not a git repository")) {
      throw new BenchlineException(
          "git refuses the checkout "
              + root
              + ", so its commits are not known:\n"
              + probe.errors());
    }
  }
}
