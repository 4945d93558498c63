package dev.benchline.core.tool.nvidia;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.file.CsvFile;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.gpu.Counter;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.ProfileFormat;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads what Nsight Compute exports with {@code --csv}: its raw, details and source pages, as one
 * file or as a folder of them.
 */
@Internal
public final class NcuPages implements ProfileFormat {
  private static final String KERNEL = "kernel name";
  private static final String VALUE = "metric value";
  private static final String GAIN = "estimated speedup";

  /** The counters of a launch that come together from the source page, since they share a unit. */
  private static final ImmutableSet<Counter> STALLS =
      Sets.immutableEnumSet(Counter.STALLS, Counter.GLOBAL_STALLS, Counter.SHARED_STALLS);

  /** The source page has these without the atomic operations. */
  private static final ImmutableSet<Counter> EXCESSES =
      Sets.immutableEnumSet(Counter.EXCESS_SECTORS, Counter.EXCESS_WAVEFRONTS);

  private record Metrics(String kernel, Map<String, Double> values) {}

  @Override
  public boolean recognises(InputFile file) {
    return files(file)
        .anyMatch(one -> metricsTable(one).or(() -> NcuSourcePage.find(one)).isPresent());
  }

  @Override
  public Profile read(InputFile file) {
    return KernelLaunch.profileOf(launches(file));
  }

  private static Stream<InputFile> files(InputFile file) {
    return !Files.isDirectory(file.path())
        ? Stream.of(file)
        : InputPaths.namesIn(file.path())
            .filter(name -> name.matches("(?i)[^.].*\\.(csv|tsv|txt|log)(\\.gz)?"))
            .map(name -> new InputFile(file.path().resolve(name)));
  }

  private static Optional<CsvFile> metricsTable(InputFile file) {
    return CsvFile.find(
        file,
        columns ->
            columns.containsAll(List.of("id", KERNEL))
                && (columns.contains(VALUE)
                    || columns.stream().anyMatch(name -> name.matches("[a-z0-9]+__\\w+\\b.*"))));
  }

  /** In the order of the pages. Those of one launch in several files are joined. */
  public static List<KernelLaunch> launches(InputFile given) {
    Map<List<String>, Metrics> launches = new LinkedHashMap<>();
    Map<String, NcuSourcePage.Listing> listings = new LinkedHashMap<>();
    for (InputFile file : files(given).toList()) {
      metricsTable(file)
          .ifPresentOrElse(
              table -> readMetrics(table, launches),
              () ->
                  NcuSourcePage.find(file)
                      .ifPresent(table -> listings.putAll(NcuSourcePage.read(file, table))));
    }
    List<KernelLaunch> read =
        launches.values().stream().map(launch -> joined(launch, listings)).toList();
    if (read.isEmpty() || !read.stream().allMatch(launch -> launch.has(Counter.DURATION))) {
      throw new BenchlineException(
          given.path()
              + ": no time of a kernel. Export the raw page too, with \"ncu -i REPORT --csv --page raw\", from a run"
              + " with --set full, and give the folder of the pages");
    }
    return read;
  }

  private static void readMetrics(CsvFile table, Map<List<String>, Metrics> launches) {
    boolean isRaw = !table.columns().contains(VALUE);
    List<String> wanted =
        table.columns().stream()
            .filter(name -> name.contains("_"))
            .filter(NcuMetrics.ALL::contains)
            .toList();
    Map<String, String> units = new HashMap<>();
    table.shareDecimalMark(isRaw ? wanted : List.of(VALUE, GAIN));
    table.forEach(
        row -> {
          if (row.text(KERNEL).isEmpty()) {
            wanted.stream()
                .filter(name -> !row.text(name).isEmpty())
                .forEach(name -> units.put(name, row.text(name)));
            return;
          }
          Map<String, Double> values =
              launches.computeIfAbsent(
                      List.of(row.text("process id"), row.text("id"), row.text(KERNEL)),
                      key -> new Metrics(row.text(KERNEL), new HashMap<>()))
                  .values;
          if (isRaw) {
            wanted.forEach(name -> take(row, name, name, units.getOrDefault(name, ""), values));
          } else if (row.text("rule name").isEmpty()) {
            take(
                row,
                VALUE,
                row.text("metric name").toLowerCase(Locale.ROOT),
                row.text("metric unit"),
                values);
          } else {
            take(
                row,
                GAIN,
                NcuMetrics.RULE + row.text("rule name").toLowerCase(Locale.ROOT),
                "",
                values);
          }
        });
  }

  private static void take(
      CsvFile.Row row, String column, String name, String unit, Map<String, Double> values) {
    boolean isTime = name.equals("duration") || name.startsWith("gpu__time_duration");
    if (isTime && NcuMetrics.nanosIn(unit).isEmpty()) {
      throw row.error(
          "the kernel's time has no unit that is known; keep the row of units that ncu writes");
    } else if (isTime) {
      values.put(name, row.number(column) * NcuMetrics.factor(unit));
    } else if (NcuMetrics.ALL.contains(name)) {
      row.figure(column).ifPresent(value -> values.put(name, value * NcuMetrics.factor(unit)));
    }
  }

  private static KernelLaunch joined(Metrics launch, Map<String, NcuSourcePage.Listing> listings) {
    Map<Counter, Double> counters = NcuMetrics.counters(launch.values);
    withoutAtomics(counters, Counter.EXCESS_SECTORS, Counter.ATOMIC_SECTORS);
    withoutAtomics(counters, Counter.EXCESS_WAVEFRONTS, Counter.ATOMIC_WAVEFRONTS);
    Optional<NcuSourcePage.Listing> listing =
        Optional.ofNullable(listings.get(launch.kernel))
            .or(
                () ->
                    Maps.filterKeys(
                            listings,
                            name ->
                                KernelLaunch.functionOf(name)
                                    .equals(KernelLaunch.functionOf(launch.kernel)))
                        .values()
                        .stream()
                        .findFirst()
                        .filter(unused -> listings.size() == 1));
    Map<Counter, Double> totals = listing.map(NcuSourcePage.Listing::totals).orElse(Map.of());
    // The listing is of one launch, and others of the same kernel may have had other sizes.
    double instructions = totals.getOrDefault(Counter.INSTRUCTIONS, 0.0);
    boolean isOfThisLaunch =
        instructions > 0
            && Math.abs(
                    counters.getOrDefault(Counter.INSTRUCTIONS, instructions) / instructions - 1)
                < 0.1;
    boolean hasStalls = counters.keySet().containsAll(STALLS);
    totals.forEach(
        (counter, total) -> {
          if (isOfThisLaunch
              && (STALLS.contains(counter)
                  ? !hasStalls
                  : EXCESSES.contains(counter) || !counters.containsKey(counter))) {
            counters.put(counter, total);
          }
        });
    return new KernelLaunch(
        launch.kernel, counters, listing.map(NcuSourcePage.Listing::lines).orElse(List.of()));
  }

  /** An atomic operation on scattered addresses looks like a wasteful access, and is none. */
  private static void withoutAtomics(
      Map<Counter, Double> counters, Counter excess, Counter atomic) {
    counters.computeIfPresent(
        excess, (unused, count) -> Math.max(0, count - counters.getOrDefault(atomic, 0.0)));
  }
}
