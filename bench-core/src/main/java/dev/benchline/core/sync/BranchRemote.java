package dev.benchline.core.sync;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.io.ByteStreams;
import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.git.Git;
import dev.benchline.core.git.Repository;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.core.store.Records;
import dev.benchline.core.store.Store;
import dev.benchline.core.store.Workspace;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A branch of a git remote, which shares no commit with the code. A push is never forced, so the
 * remote rejects the later of two concurrent pushes.
 */
final class BranchRemote implements Remote {
  private static final Pattern FILE_ENTRY = Pattern.compile("100\\d+ blob (\\w+) +(\\d+)\t(.*)");

  /** Git also fails while another job holds a lock, which looks no different from a refusal. */
  private static final int MAX_FAILURES = 4;

  private final Git git;
  private final String remote;
  private final String branch;
  private String tip = "";
  private Map<String, Blob> blobs = Map.of();
  private int failures;

  private record Blob(String id, long size) {}

  private BranchRemote(Git git, String remote, String branch) {
    this.git = git;
    this.remote = remote;
    this.branch = branch;
    if (!git.succeeds("check-ref-format", ref())) {
      throw new BenchlineException('"' + branch + "\" cannot be the name of a branch");
    }
  }

  /**
   * A remote of the checkout is reached from there, where CI puts its credentials; any other, and
   * that of a read-only checkout, from a repository in the store's cache.
   */
  static BranchRemote open(
      String remote, String branch, @Nullable Repository checkout, Store store, Workspace scratch) {
    if (checkout != null) {
      Git git = withOwnIndex(Git.in(checkout.root()), scratch);
      if (git.run("remote").lines().anyMatch(remote::equals)) {
        return Files.isWritable(checkout.root().resolve(".git"))
            ? new BranchRemote(git, remote, branch)
            : open(git.run("remote", "get-url", remote), branch, null, store, scratch);
      }
    }
    if (!remote.contains(":") && !Files.exists(Path.of(remote))) {
      throw new BenchlineException(
          remote + ": no such git remote; give a remote's name or its URL, or --folder DIR");
    }
    Git git = withOwnIndex(bare(cachedRepository(store, scratch)), scratch);
    return new BranchRemote(git, remote, branch);
  }

  private static Git bare(Path repository) {
    return Git.in(Path.of("")).with("GIT_DIR", repository.toString());
  }

  /** Commits are made without the user's index, and also where git knows of no user. */
  private static Git withOwnIndex(Git plain, Workspace scratch) {
    Git git = plain.with("GIT_INDEX_FILE", scratch.newPath("index").toString());
    for (String role : List.of("GIT_AUTHOR_", "GIT_COMMITTER_")) {
      git =
          git.with(role + "NAME", Environment.PROCESS.variable(role + "NAME").orElse("Benchline"))
              .with(
                  role + "EMAIL",
                  Environment.PROCESS.variable(role + "EMAIL").orElse("benchline@localhost"));
    }
    return git;
  }

  private static Path cachedRepository(Store store, Workspace scratch) {
    Path cached = store.folder().resolve("cache/sync/repository.git");
    if (!Files.exists(cached)) {
      Path made = scratch.newPath("repository");
      bare(made).run("init", "--quiet", "--bare");
      try {
        MoreFiles.createParentDirectories(cached);
        Files.move(made, cached, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        if (!Files.exists(cached)) {
          throw BenchlineException.about(cached, e);
        }
      }
    }
    return cached;
  }

  @Override
  public Map<String, Long> list() {
    tip = remoteTip();
    if (tip.isEmpty()) {
      blobs = Map.of();
      return Map.of();
    }
    fetch();
    blobs =
        git.list("ls-tree", "-r", "-z", "--long", tip).stream()
            .map(FILE_ENTRY::matcher)
            .filter(Matcher::matches)
            .collect(
                toMap(
                    entry -> entry.group(3),
                    entry -> new Blob(entry.group(1), Long.parseLong(entry.group(2)))));
    if (!blobs.containsKey(Records.MARKER)) {
      throw new BenchlineException(
          this
              + " holds something other than Benchline's records; name another with --data-branch");
    }
    return Maps.transformValues(blobs, Blob::size);
  }

  private String remoteTip() {
    return git.run("ls-remote", "--", remote, ref())
        .lines()
        .filter(line -> line.endsWith('\t' + ref()))
        .map(line -> line.substring(0, line.indexOf('\t')))
        .findFirst()
        .orElse("");
  }

  /** The commits are kept under a ref, so that the next fetch brings only what is new. */
  private void fetch() {
    String refspec = "+" + ref() + ":refs/benchline/" + branch;
    try {
      git.run(
          "fetch",
          "--quiet",
          "--no-tags",
          "--no-recurse-submodules",
          "--no-write-fetch-head",
          "--refmap=",
          "--",
          remote,
          refspec);
    } catch (Git.Failure e) {
      // Another job in this checkout may have held the ref, after the commits had arrived.
      if (!git.succeeds("rev-list", "--objects", "--quiet", tip)) {
        throw e;
      }
    }
  }

  @Override
  public void download(List<String> names, Path folder) {
    git.call(
            lines(names.stream().map(name -> requireNonNull(blobs.get(name)).id())),
            in -> {
              for (String name : names) {
                long size = Long.parseLong(readLine(in));
                AtomicFiles.write(folder.resolve(name), out -> copyExactly(in, size, out));
                in.skipNBytes(1);
              }
              return names;
            },
            "cat-file",
            "--batch=%(objectsize)")
        .require();
  }

  private static String readLine(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString();
  }

  private static void copyExactly(InputStream in, long size, OutputStream out) throws IOException {
    if (ByteStreams.limit(in, size).transferTo(out) < size) {
      throw new EOFException();
    }
  }

  @Override
  public boolean upload(Map<String, Path> files) {
    String commit = commit(files);
    try {
      git.run(
          "push",
          "--quiet",
          "--no-verify",
          "--no-follow-tags",
          "--recurse-submodules=no",
          "--",
          remote,
          commit + ":" + ref());
      return true;
    } catch (Git.Failure e) {
      if (remoteTip().equals(tip) && ++failures == MAX_FAILURES) {
        throw e;
      }
      return false;
    }
  }

  private String commit(Map<String, Path> files) {
    String paths = lines(files.values().stream().map(Path::toString));
    String ids = git.feed(paths, "hash-object", "-w", "--no-filters", "--stdin-paths");
    git.run("read-tree", tip.isEmpty() ? "--empty" : tip);
    git.feed(
        lines(
            Streams.zip(
                ids.lines(), files.keySet().stream(), (id, name) -> "100644 " + id + '\t' + name)),
        "update-index",
        "--index-info");
    String tree = git.run("write-tree");
    String message = "Add benchmark records\n";
    return tip.isEmpty()
        ? git.feed(message, "commit-tree", tree)
        : git.feed(message, "commit-tree", "-p", tip, tree);
  }

  private static String lines(Stream<String> items) {
    return items.map(item -> item + '\n').collect(joining());
  }

  private String ref() {
    return "refs/heads/" + branch;
  }

  @Override
  public String toString() {
    return "the branch " + branch + " of " + Git.withoutCredentials(remote);
  }
}
