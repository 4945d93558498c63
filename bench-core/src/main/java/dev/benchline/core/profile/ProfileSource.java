package dev.benchline.core.profile;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.util.concurrent.ExecutionError;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Progress;
import dev.benchline.core.Words;
import dev.benchline.core.plugin.InputFile;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A file or folder that holds one rank's profile. */
record ProfileSource(Path path, ProfileFormat format) {
  /** JAX's traces lie in LOGS/plugins/profile/TIME. */
  static final int MAX_DEPTH = 6;

  private static final Pattern RANK_IN_NAME =
      Pattern.compile("(?i)(?<![a-z])rank[-_]?(\\d{1,9})(?!\\d)");
  private static final Pattern TIMESTAMP = Pattern.compile("\\d{10,}");
  private static final int MAX_NAMED = 4;

  /** Of several captures of one rank, the newest is taken. */
  static SortedMap<Integer, ProfileSource> byRank(
      Path folder, List<ProfileSource> found, List<String> warnings) {
    // JAX writes the same events twice.
    List<ProfileSource> sources =
        found.stream()
            .filter(source -> found.size() == 1 || !source.name().startsWith("perfetto_trace."))
            .toList();
    ListMultimap<Integer, ProfileSource> ranked =
        ArrayListMultimap.create(Multimaps.index(sources, source -> source.rank(folder)));
    Map<String, Collection<ProfileSource>> workers =
        Multimaps.index(ranked.get(Capture.NO_RANK), ProfileSource::worker).asMap();
    if (workers.size() > 1 || (!workers.isEmpty() && ranked.keySet().size() > 1)) {
      if (!sources.stream().allMatch(ProfileSource::isOfJaxHost)) {
        throw new BenchlineException(
            folder
                + " holds several profiles that are not the ranks of one job; name one: "
                + Words.some(
                    Lists.transform(sources, source -> folder.relativize(source.path).toString()),
                    MAX_NAMED,
                    ", "));
      }
      ranked.clear();
      new TreeMap<>(workers).values().forEach(host -> ranked.putAll(ranked.keySet().size(), host));
      warnings.add("its hosts name no ranks, and are numbered in the order of their names");
    }
    SortedMap<Integer, ProfileSource> newest = new TreeMap<>();
    ranked
        .asMap()
        .forEach(
            (rank, captures) ->
                newest.put(
                    rank,
                    Collections.max(
                        captures,
                        comparing(ProfileSource::timestamp).thenComparing(ProfileSource::path))));
    if (newest.size() < sources.size()) {
      warnings.add(
          "it holds "
              + sources.size()
              + " captures; only the newest of each rank is read, such as "
              + folder.relativize(newest.values().iterator().next().path));
    }
    return newest;
  }

  /** The profile is cached while memory allows, since both views may ask for it. */
  Capture.Rank asRank(Set<View> wanted, Progress progress) {
    InputFile file = new InputFile(path);
    LoadingCache<InputFile, Profile> read =
        CacheBuilder.newBuilder()
            .softValues()
            .build(CacheLoader.from(unused -> format.read(file, wanted, progress)));
    return new Capture.Rank() {
      @Override
      public Profile profile() {
        try {
          return read.getUnchecked(file);
        } catch (UncheckedExecutionException | ExecutionError e) {
          Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
          throw e;
        }
      }

      @Override
      public Outline outline() {
        return format.outline(file).orElseGet(() -> profile().outline());
      }
    };
  }

  private int rank(Path folder) {
    return format
        .rank(new InputFile(path))
        .orElseGet(
            () ->
                RANK_IN_NAME
                    .matcher(folder.relativize(path).toString())
                    .results()
                    .map(found -> Integer.parseInt(found.group(1)))
                    .findFirst()
                    .orElse(Capture.NO_RANK));
  }

  private boolean isOfJaxHost() {
    return path.toAbsolutePath().toString().contains("/plugins/profile/");
  }

  private String worker() {
    return isOfJaxHost() ? name() : TIMESTAMP.matcher(path.toString()).replaceAll("");
  }

  private BigInteger timestamp() {
    return TIMESTAMP
        .matcher(name())
        .results()
        .map(digits -> new BigInteger(digits.group()))
        .reduce(BigInteger.ZERO, (earlier, last) -> last);
  }

  private String name() {
    return String.valueOf(path.getFileName());
  }
}
