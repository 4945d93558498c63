package dev.benchline.core.store;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.JsonFields;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.RunJson;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells a store's records from its caches, and whole ones from damaged ones. Names are paths from
 * the store's folder.
 */
@Internal
public final class Records {
  /** Says that a folder or a branch is a store, and of which version. */
  public static final String MARKER = "store.json";

  public static final String ATTACHMENTS = "attachments";
  public static final String DECISIONS = "decisions";
  public static final String COMPARISONS = "comparisons";
  public static final String RUNS = "runs";

  /** The key that marks an {@code ab} result, and holds its version. */
  public static final String COMPARISON_KEY = "benchlineAb";

  /** A run must not be seen before its files, or before it is hidden. */
  private static final ImmutableList<String> KINDS =
      ImmutableList.of(ATTACHMENTS, DECISIONS, COMPARISONS, RUNS);

  public static final Comparator<String> COPYING_ORDER =
      comparing((String name) -> KINDS.indexOf(kindOf(name)))
          .thenComparing(Comparator.naturalOrder());

  /** A name that starts with a dot is of a file that is still being written. */
  private static final Pattern NAME =
      Pattern.compile("(" + String.join("|", KINDS) + ")/(?!\\.)[^/\\\\\\p{Cntrl}]+");

  private Records() {}

  public static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  /** The folder that a record is in. */
  public static String kindOf(String name) {
    return name.substring(0, name.indexOf('/'));
  }

  public static String attachment(String hash) {
    return ATTACHMENTS + "/" + hash + ".gz";
  }

  public static String comparison(String id) {
    return COMPARISONS + "/" + id + ".json";
  }

  static String run(String id) {
    return RUNS + "/" + id + ".json";
  }

  /** The names of the records in a folder. */
  public static Set<String> in(Path folder) {
    return KINDS.stream()
        .flatMap(kind -> InputPaths.namesIn(folder.resolve(kind)).map(file -> kind + "/" + file))
        .filter(
            name ->
                isName(name)
                    && Files.isRegularFile(folder.resolve(name), LinkOption.NOFOLLOW_LINKS))
        .collect(toSet());
  }

  public static boolean isOfALaterRelease(Path folder) {
    return StoreMarker.version(folder.resolve(MARKER)).orElse(0) > StoreMarker.VERSION;
  }

  /** Whether a path is a store's marker or database, or among its records. */
  public static boolean isPartOfAStore(Path file) {
    Path folder = file.toAbsolutePath().getParent();
    return folder != null
        && (KINDS.contains(String.valueOf(folder.getFileName()))
            ? StoreMarker.version(folder.resolveSibling(MARKER)).isPresent()
            : Set.of(MARKER, "history.duckdb").contains(String.valueOf(file.getFileName()))
                && StoreMarker.version(folder.resolve(MARKER)).isPresent());
  }

  /**
   * What is wrong with {@code file} as the record {@code name}. One that a later release wrote is
   * not damaged.
   */
  public static Optional<String> damage(String name, Path file) {
    try {
      check(name, new InputFile(file));
      return Optional.empty();
    } catch (BenchlineException e) {
      return Optional.of(String.valueOf(e.getMessage()).replace(file.toString(), name));
    }
  }

  private static void check(String name, InputFile file) {
    String kind = kindOf(name);
    if (kind.equals(ATTACHMENTS)) {
      requireName(name, attachment(file.hash()));
      return;
    }
    JsonFields json = file.json();
    String key =
        kind.equals(RUNS)
            ? RunJson.FORMAT_KEY
            : kind.equals(DECISIONS) ? Ruling.FORMAT_KEY : COMPARISON_KEY;
    if (json.integer(key) > StoreMarker.VERSION) {
      return;
    }
    switch (kind) {
      case RUNS -> requireName(name, run(RunJson.read(json).id()));
      case DECISIONS -> Ruling.read(json);
      default -> {
        List.of("baseRun", "newRun").forEach(side -> RunJson.read(json.object(side)));
        requireName(name, comparison(json.text("id")));
      }
    }
  }

  private static void requireName(String name, String byContent) {
    if (!name.equals(byContent)) {
      throw new BenchlineException(name + ": holds something else than its name says");
    }
  }
}
