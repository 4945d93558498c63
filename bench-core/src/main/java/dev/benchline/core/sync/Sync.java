package dev.benchline.core.sync;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.git.Repository;
import dev.benchline.core.store.Store;
import dev.benchline.core.store.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Copies records between a store and a remote. Nothing is ever changed or deleted on either side.
 */
public final class Sync {
  public static final String DEFAULT_BRANCH = "benchline-data";

  /** Each lost race is another job's success, so this many jobs can push at once. */
  private static final int MAX_PUSHES = 200;

  private final Store store;
  private final Function<Workspace, Remote> opener;

  private Sync(Store store, Function<Workspace, Remote> opener) {
    this.store = store;
    this.opener = opener;
  }

  /** How many records were copied, and the remote in words that hold no password. */
  public record Transfer(int records, String remote) {}

  /** The folder is made by the first push. */
  public static Sync withFolder(Store store, Path folder) {
    return new Sync(store, scratch -> new FolderRemote(folder));
  }

  /**
   * The branch is made by the first push. The checkout's files, index and branches are untouched.
   *
   * @param remote a URL, a repository's path, or the name of one of the checkout's remotes
   */
  public static Sync withBranch(
      Store store, String remote, String branch, @Nullable Repository checkout) {
    return new Sync(store, scratch -> BranchRemote.open(remote, branch, checkout, store, scratch));
  }

  public Transfer pull() {
    try (Workspace scratch = Workspace.create(store)) {
      Remote remote = opener.apply(scratch);
      List<String> missing = Records.missing(list(remote, scratch), Records.in(store.folder()));
      remote.download(missing, store.folder());
      return new Transfer(missing.size(), remote.toString());
    }
  }

  public Transfer push() {
    try (Workspace scratch = Workspace.create(store)) {
      Remote remote = opener.apply(scratch);
      for (int attempt = 1; attempt <= MAX_PUSHES; attempt++) {
        Set<String> there = list(remote, scratch);
        List<String> missing = Records.missing(Records.in(store.folder()), there);
        List<String> files = new ArrayList<>(missing);
        if (!there.contains(Records.MARKER)) {
          files.add(0, Records.MARKER);
        }
        if (missing.isEmpty() || remote.upload(files, store.folder())) {
          return new Transfer(missing.size(), remote.toString());
        }
        // At random, so that those who lost do not meet again.
        Uninterruptibles.sleepUninterruptibly(
            Duration.ofMillis(ThreadLocalRandom.current().nextLong(Math.min(attempt, 20) * 150L)));
      }
      throw new BenchlineException(remote + " kept changing, so nothing was pushed; try again");
    }
  }

  private static Set<String> list(Remote remote, Workspace scratch) {
    Set<String> names = remote.list();
    if (names.contains(Records.MARKER)) {
      Path copy = scratch.newPath("remote");
      remote.download(List.of(Records.MARKER), copy);
      try {
        new Store(copy).exists();
      } catch (BenchlineException e) {
        throw new BenchlineException(
            remote + " has a " + Records.MARKER + " that is damaged or from a newer Benchline", e);
      }
    }
    return names;
  }
}
