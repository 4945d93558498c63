package dev.benchline.core.sync;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.store.AtomicFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** A shared folder. Each file appears whole or not at all, so jobs need no lock. */
record FolderRemote(Path root) implements Remote {
  @Override
  public Set<String> list() {
    if (Files.exists(root) && !(Files.isDirectory(root) && Files.isReadable(root))) {
      throw new BenchlineException(root + ": not a folder that can be read");
    }
    return Records.in(root);
  }

  @Override
  public void download(List<String> names, Path folder) {
    copy(names, root, folder);
  }

  @Override
  public boolean upload(List<String> names, Path folder) {
    copy(names, folder, root);
    return true;
  }

  private static void copy(List<String> names, Path from, Path to) {
    for (String name : names) {
      AtomicFiles.write(to.resolve(name), out -> Files.copy(from.resolve(name), out));
    }
  }

  @Override
  public String toString() {
    return root.toString();
  }
}
