package dev.benchline.report.site;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Json;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.store.AtomicFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * The folder of a site. A manifest lists the files that are the site's own, so that no other is
 * ever deleted, and gives each a cache key, so that it is not written again. Threads may write at
 * once.
 */
final class SiteFolder {
  private static final String MANIFEST = "benchline-site.json";
  private static final String NO_KEY = "";
  private static final Pattern OWN_NAME = Pattern.compile("([\\w-]+/)*[\\w-][\\w.-]*");

  private final Path root;
  private final Map<String, String> earlier;
  private final Map<String, String> written = new ConcurrentHashMap<>();

  /**
   * Touches nothing, but refuses a folder in which something else has one of the {@code topNames}.
   */
  SiteFolder(Path root, List<String> topNames) {
    this.root = root;
    if (Files.exists(root) && !Files.isDirectory(root)) {
      throw new BenchlineException(root + ": a file; name a folder for the site");
    }
    boolean isSite = Files.exists(root.resolve(MANIFEST));
    for (String name : topNames) {
      Path path = root.resolve(name);
      if (Files.isSymbolicLink(path) || (!isSite && Files.exists(path))) {
        throw new BenchlineException(
            path
                + ": the site needs this name, and Benchline did not write what is there; move it, or name another folder");
      }
    }
    earlier = isSite ? new InputFile(root.resolve(MANIFEST)).json().textMap("files") : Map.of();
  }

  /** Clears the keys on disk, so that an interrupted job leaves no stale one. */
  void begin() {
    saveManifest(Maps.transformValues(earlier, cacheKey -> NO_KEY));
  }

  void write(String name, AtomicFiles.Content content) {
    write(name, NO_KEY, content);
  }

  /** Does nothing if the file is there with this key. */
  void write(String name, String cacheKey, AtomicFiles.Content content) {
    if (keep(name, cacheKey)) {
      return;
    }
    checkArgument(OWN_NAME.matcher(name).matches(), "%s is not a plain name", name);
    Path file = root.resolve(name);
    Path partial = file.resolveSibling(AtomicFiles.PARTIAL + file.getFileName());
    try {
      // A new file follows no link. The next job takes the same name, and so clears up after one
      // that died.
      if (!Files.deleteIfExists(partial) && !Files.isDirectory(requireNonNull(file.getParent()))) {
        MoreFiles.createParentDirectories(file);
      }
      try (OutputStream out = Files.newOutputStream(partial, StandardOpenOption.CREATE_NEW)) {
        content.writeTo(out);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      partial.toFile().delete();
      throw BenchlineException.about(file, e);
    }
    written.put(name, cacheKey);
  }

  /** Keeps a file of the earlier site if it has this key, and says whether it did. */
  boolean keep(String name, String cacheKey) {
    boolean current =
        !cacheKey.equals(NO_KEY)
            && cacheKey.equals(earlier.get(name))
            && Files.exists(root.resolve(name));
    if (current) {
      written.put(name, cacheKey);
    }
    return current;
  }

  /** Deletes what only the earlier site had. */
  void finish() {
    for (String name : Sets.difference(earlier.keySet(), written.keySet())) {
      Path file = root.resolve(name);
      try {
        if (OWN_NAME.matcher(name).matches()
            && Files.exists(file)
            && file.toRealPath().startsWith(root.toRealPath())) {
          Files.delete(file);
        }
      } catch (IOException e) {
        throw BenchlineException.about(file, e);
      }
    }
    saveManifest(written);
  }

  private void saveManifest(Map<String, String> cacheKeys) {
    AtomicFiles.write(
        root.resolve(MANIFEST),
        out ->
            Json.MAPPER
                .writerWithDefaultPrettyPrinter()
                .writeValue(out, Map.of("files", ImmutableSortedMap.copyOf(cacheKeys))));
  }
}
