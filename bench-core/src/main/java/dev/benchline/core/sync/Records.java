package dev.benchline.core.sync;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells a store's records from its caches. Names are paths from the store's folder. */
final class Records {
  /** Says that a folder or a branch is a store, and of which version. */
  static final String MARKER = "store.json";

  /** In the order of copying: a run must not be seen before its files, or before it is hidden. */
  private static final ImmutableList<String> FOLDERS =
      ImmutableList.of("attachments", "decisions", "comparisons", "runs");

  /** A name that starts with a dot is of a file that is still being written. */
  private static final Pattern NAME =
      Pattern.compile("(" + String.join("|", FOLDERS) + ")/(?!\\.)[^/\\\\\\p{Cntrl}]+");

  private Records() {}

  /** The records in a folder, and its marker. */
  static Set<String> in(Path folder) {
    return Stream.concat(
            Stream.of(MARKER),
            FOLDERS.stream()
                .flatMap(
                    kind ->
                        Stream.ofNullable(folder.resolve(kind).toFile().list())
                            .flatMap(Stream::of)
                            .map(file -> kind + "/" + file)))
        .filter(name -> Files.isRegularFile(folder.resolve(name), LinkOption.NOFOLLOW_LINKS))
        .collect(toSet());
  }

  /** The records that {@code from} has and {@code to} lacks, in the order of copying. */
  static List<String> missing(Set<String> from, Set<String> to) {
    return Sets.difference(from, to).stream()
        .filter(NAME.asMatchPredicate())
        .sorted(comparing(Records::rank).thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  private static int rank(String name) {
    return FOLDERS.indexOf(name.substring(0, name.indexOf('/')));
  }
}
