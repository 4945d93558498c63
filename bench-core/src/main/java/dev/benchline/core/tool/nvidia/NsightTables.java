package dev.benchline.core.tool.nvidia;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.profile.Operation;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.ProfileFormat;
import dev.benchline.core.profile.TimeTable;
import dev.benchline.core.profile.View;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Reads the CSV reports of {@code nsys stats}, of which its standard output may hold several. */
public final class NsightTables implements ProfileFormat {
  private static final ImmutableList<String> NAME = ImmutableList.of("name", "operation");
  private static final ImmutableList<String> TOTAL = ImmutableList.of("total time");

  @Override
  public boolean recognises(InputFile file) {
    return !tables(file).isEmpty();
  }

  @Override
  public Profile read(InputFile file) {
    Map<TimeTable, View> tables = tables(file);
    if (tables.isEmpty()) {
      throw new BenchlineException(
          file.path()
              + ": no table of kernels; make one with \"nsys stats -r cuda_gpu_kern_sum -f csv\"");
    }
    Profile.Builder profile = Profile.builder();
    tables.forEach(
        (table, view) ->
            table.addTo(
                profile,
                row ->
                    view == View.DEVICE
                        ? Operation.kernel(row.text(NAME))
                        : Operation.hostCall(row.text(NAME))));
    return profile.build();
  }

  /** The summaries repeat the trace, and are read only without it. */
  private static Map<TimeTable, View> tables(InputFile file) {
    Map<TimeTable, View> tables = new LinkedHashMap<>();
    find(file, List.of("duration"), "strm")
        .or(() -> find(file, TOTAL, "category"))
        .ifPresentOrElse(
            all -> tables.put(all, View.DEVICE),
            () -> {
              find(file, TOTAL, "instances").ifPresent(kernels -> tables.put(kernels, View.DEVICE));
              find(file, TOTAL, "count", "operations")
                  .ifPresent(copies -> tables.put(copies, View.DEVICE));
            });
    find(file, List.of("duration"), "tid")
        .or(() -> find(file, TOTAL, "num calls"))
        .ifPresent(calls -> tables.put(calls, View.HOST));
    return tables;
  }

  private static Optional<TimeTable> find(InputFile file, List<String> time, String... telling) {
    return TimeTable.find(file, TimeUnit.NANOSECONDS, List.of(NAME, time, List.of(telling)));
  }
}
