package dev.benchline.core.tool.nvidia;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Words;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.profile.Operation;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.ProfileFormat;
import dev.benchline.core.profile.TimeTable;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the CSV reports of {@code nsys stats}, of which its standard output may hold several. */
public final class NsightTables implements ProfileFormat {
  private static final ImmutableList<String> NAME = ImmutableList.of("name", "operation");
  private static final ImmutableList<String> TOTAL = ImmutableList.of("total time");

  private static final ImmutableList<String> CATEGORY = ImmutableList.of("category");

  /** The table of waits in the operating system has the same header as that of CUDA's calls. */
  private static final Pattern CUDA_CALL =
      Pattern.compile("cu(da|blas|dnn|fft|sparse|solver)?[A-Z]\\w*");

  @Override
  public boolean recognises(InputFile file) {
    return find(file, List.of("duration"), "strm", "tid")
        .or(() -> find(file, TOTAL, "category", "instances", "count", "operations", "num calls"))
        .isPresent();
  }

  @Override
  public Profile read(InputFile file) {
    if (!recognises(file)) {
      throw new BenchlineException(
          file.path()
              + ": no table of kernels; make one with \"nsys stats -r cuda_gpu_kern_sum -f csv\"");
    }
    Profile.Builder profile = Profile.builder();
    Set<String> unclassified = new LinkedHashSet<>();
    Set<String> calls = new HashSet<>();
    for (TimeTable table : hostTables(file)) {
      table.addSomeTo(
          profile,
          row -> {
            boolean isCall = CUDA_CALL.matcher(row.text(NAME)).matches();
            (isCall ? calls : unclassified).add(row.text(NAME));
            return isCall ? Optional.of(Operation.hostCall(row.text(NAME))) : Optional.empty();
          });
    }
    for (TimeTable table : deviceTables(file)) {
      table.addSomeTo(
          profile,
          row ->
              switch (row.text(CATEGORY)) {
                case "", "CUDA_KERNEL", "MEMORY_OPER" ->
                    Optional.of(Operation.kernel(row.text(NAME)));
                case "CUDA_API" ->
                    Optional.of(row.text(NAME))
                        .filter(name -> !calls.contains(name))
                        .map(Operation::hostCall);
                default -> {
                  unclassified.add(row.text(NAME));
                  yield Optional.empty();
                }
              });
    }
    if (!unclassified.isEmpty()) {
      profile.warn(
          "unclassified, and not counted, since they are neither kernels nor calls of CUDA: "
              + Words.some(unclassified, 5, ", "));
    }
    return profile.build();
  }

  /** The summaries repeat the trace, and are read only without it. */
  private static List<TimeTable> deviceTables(InputFile file) {
    return find(file, List.of("duration"), "strm")
        .or(() -> totals(file, "category").findFirst())
        .map(List::of)
        .orElseGet(
            () ->
                Stream.concat(
                        totals(file, "instances").limit(1),
                        totals(file, "count", "operations").limit(1))
                    .toList());
  }

  private static List<TimeTable> hostTables(InputFile file) {
    return find(file, List.of("duration"), "tid")
        .map(List::of)
        .orElseGet(() -> totals(file, "num calls").toList());
  }

  private static Stream<TimeTable> totals(InputFile file, String... telling) {
    return TimeTable.findAll(file, TimeUnit.NANOSECONDS, List.of(NAME, TOTAL, List.of(telling)))
        .stream();
  }

  private static Optional<TimeTable> find(InputFile file, List<String> time, String... telling) {
    return TimeTable.find(file, TimeUnit.NANOSECONDS, List.of(NAME, time, List.of(telling)));
  }
}
