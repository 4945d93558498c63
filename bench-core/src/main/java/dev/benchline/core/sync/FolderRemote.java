package dev.benchline.core.sync;

import com.google.common.collect.Maps;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.core.store.Records;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A shared folder. Each file appears whole or not at all, so jobs need no lock. */
record FolderRemote(Path root) implements Remote {
  @Override
  public Map<String, Long> list() {
    if (Files.exists(root) && !(Files.isDirectory(root) && Files.isReadable(root))) {
      throw new BenchlineException(root + ": not a folder that can be read");
    }
    Set<String> names = new HashSet<>(Records.in(root));
    if (Files.isRegularFile(root.resolve(Records.MARKER))) {
      names.add(Records.MARKER);
    }
    return Maps.toMap(names, name -> root.resolve(name).toFile().length());
  }

  @Override
  public void download(List<String> names, Path folder) {
    names.forEach(name -> copy(root.resolve(name), folder.resolve(name)));
  }

  @Override
  public boolean upload(Map<String, Path> files) {
    files.forEach((name, file) -> copy(file, root.resolve(name)));
    return true;
  }

  private static void copy(Path from, Path to) {
    AtomicFiles.write(to, out -> Files.copy(from, out));
  }

  @Override
  public String toString() {
    return root.toString();
  }
}
