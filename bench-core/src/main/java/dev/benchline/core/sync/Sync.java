package dev.benchline.core.sync;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.git.Repository;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.store.Records;
import dev.benchline.core.store.Store;
import dev.benchline.core.store.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Copies records between a store and a remote. Nothing is deleted on either side, and only a
 * damaged record is replaced. Results of uncommitted work stay in the store.
 */
public final class Sync {
  public static final String DEFAULT_BRANCH = "benchline-data";

  /** A push is rejected only if another succeeded, so this many jobs can push at once. */
  private static final int MAX_PUSHES = 200;

  /** Up to this size, a record is checked even if both sides have it at one size. */
  private static final long QUICKLY_READ_BYTES = 16 << 10;

  private final Store store;
  private final Function<Workspace, Remote> opener;
  private Redaction redaction = new Redaction();
  private Consumer<String> warnings = warning -> {};
  private boolean withUncommitted;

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

  /** Also pushes the results of uncommitted work, with the source that their explanations show. */
  @CanIgnoreReturnValue
  public Sync includeUncommitted(boolean include) {
    withUncommitted = include;
    return this;
  }

  /** {@code listener} hears of the records that are left out. */
  @CanIgnoreReturnValue
  public Sync warnings(Consumer<String> listener) {
    Set<String> said = new HashSet<>();
    warnings =
        warning -> {
          if (said.add(warning)) {
            listener.accept(warning);
          }
        };
    return this;
  }

  /** For what is pushed, since an earlier release stored secrets and whole paths. */
  @Internal
  @CanIgnoreReturnValue
  public Sync redaction(Redaction ofProject) {
    redaction = ofProject;
    return this;
  }

  public Transfer pull() {
    try (Workspace scratch = open()) {
      Remote remote = opener.apply(scratch);
      Map<String, Long> there = list(remote, scratch);
      List<String> wanted =
          there.keySet().stream()
              .filter(name -> Records.isName(name) && lacks(name, requireNonNull(there.get(name))))
              .sorted(Records.COPYING_ORDER)
              .toList();
      Path copies = scratch.newPath("pulled");
      remote.download(wanted, copies);
      int pulled = 0;
      for (String name : wanted) {
        Optional<String> damage = Records.damage(name, copies.resolve(name));
        damage.ifPresent(
            problem -> warnings.accept("damaged in " + remote + ", and not pulled: " + problem));
        if (damage.isEmpty()) {
          store.adopt(name, copies.resolve(name));
          pulled++;
        }
      }
      return new Transfer(pulled, remote.toString());
    }
  }

  private Workspace open() {
    store.recover();
    store.takeWarnings().forEach(warnings);
    return Workspace.create(store);
  }

  private boolean lacks(String name, long remoteSize) {
    long size = sizeHere(name);
    return (size != remoteSize || size <= QUICKLY_READ_BYTES) && !store.holdsWhole(name);
  }

  private long sizeHere(String name) {
    return store.folder().resolve(name).toFile().length();
  }

  public Transfer push() {
    try (Workspace scratch = open()) {
      Remote remote = opener.apply(scratch);
      for (int attempt = 1; attempt <= MAX_PUSHES; attempt++) {
        Map<String, Long> there = list(remote, scratch);
        Set<String> here = Records.in(store.folder());
        Map<String, Path> records =
            new Outbox(store, scratch, redaction, withUncommitted, warnings)
                .pack(
                    Sets.difference(here, there.keySet()),
                    damagedThere(here, there, remote, scratch));
        Map<String, Path> files = new LinkedHashMap<>();
        if (!there.containsKey(Records.MARKER)) {
          files.put(Records.MARKER, store.folder().resolve(Records.MARKER));
        }
        files.putAll(records);
        if (records.isEmpty() || remote.upload(files)) {
          return new Transfer(records.size(), remote.toString());
        }
        // Random jitter keeps the retries from colliding again.
        Uninterruptibles.sleepUninterruptibly(
            Duration.ofMillis(ThreadLocalRandom.current().nextLong(Math.min(attempt, 20) * 150L)));
      }
      throw new BenchlineException(remote + " kept changing, so nothing was pushed; try again");
    }
  }

  /** Only a record of another size than this store's is fetched to be checked. */
  private Set<String> damagedThere(
      Set<String> here, Map<String, Long> there, Remote remote, Workspace scratch) {
    List<String> suspects =
        here.stream()
            .filter(name -> there.containsKey(name) && there.get(name) != sizeHere(name))
            .toList();
    Path copies = scratch.newPath("suspects");
    remote.download(suspects, copies);
    return suspects.stream()
        .filter(name -> Records.damage(name, copies.resolve(name)).isPresent())
        .collect(toSet());
  }

  private static Map<String, Long> list(Remote remote, Workspace scratch) {
    Map<String, Long> sizes = remote.list();
    if (sizes.containsKey(Records.MARKER)) {
      Path copy = scratch.newPath("remote");
      remote.download(List.of(Records.MARKER), copy);
      if (Records.isOfALaterRelease(copy)) {
        throw new BenchlineException(remote + " was made by a newer Benchline; upgrade");
      }
    }
    return sizes;
  }
}
