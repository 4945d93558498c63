package dev.benchline.core.store;

import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import dev.benchline.core.git.Repository;
import dev.benchline.core.plugin.InputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A second name for each record, inside the checkout's git folder, where {@code git clean} does not
 * reach. They are hard links, and take no space, unless the file system has none.
 */
record Backup(Path store, Path folder) {
  /** Empty for a store that is in no checkout. */
  static Optional<Backup> of(Path store) {
    return Optional.ofNullable(store.getParent())
        .flatMap(Repository::containing)
        .flatMap(
            checkout ->
                checkout
                    .gitFolder()
                    .map(
                        git -> git.resolve("benchline").resolve(checkout.root().relativize(store))))
        .map(folder -> new Backup(store, folder));
  }

  /** Brings back what the store lacks, and gives the number of those records. */
  int restore() {
    List<String> lost = lacking(folder, store);
    if (!lost.isEmpty()) {
      StoreMarker.hideFromGit(store);
      lost.forEach(name -> link(name, folder, store));
      StoreMarker.write(store);
    }
    return lost.size();
  }

  /** Adds the records that came into the store by other ways than {@link #add}. */
  void catchUp() {
    if (isWanted()) {
      lacking(store, folder).forEach(name -> link(name, store, folder));
    }
  }

  void add(String name) {
    if (isWanted()) {
      link(name, store, folder);
    }
  }

  void delete(String name) {
    Workspace.delete(folder.resolve(name));
  }

  /**
   * A store that git tracks comes and goes with the branch, and a checkout that is read-only cannot
   * be cleaned.
   */
  private boolean isWanted() {
    return new InputFile(store.resolve(StoreMarker.IGNORE_FILE)).beginning(100).strip().equals("*")
        && Stream.iterate(folder, Path::getParent)
            .filter(Files::exists)
            .findFirst()
            .filter(Files::isWritable)
            .isPresent();
  }

  private static List<String> lacking(Path from, Path to) {
    return Sets.difference(Records.in(from), Records.in(to)).stream()
        .sorted(Records.COPYING_ORDER)
        .toList();
  }

  private static void link(String name, Path from, Path to) {
    Path record = from.resolve(name);
    try {
      MoreFiles.createParentDirectories(to.resolve(name));
      Files.deleteIfExists(to.resolve(name));
      Files.createLink(to.resolve(name), record);
    } catch (IOException noHardLink) {
      AtomicFiles.write(to.resolve(name), out -> Files.copy(record, out));
    }
  }
}
