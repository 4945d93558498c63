package dev.benchline.core.tool.rocm;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.profile.Operation;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.ProfileFormat;
import dev.benchline.core.profile.TimeTable;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the statistics and the traces that rocprof and rocprofv3 write as CSV. */
public final class RocprofTables implements ProfileFormat {
  private static final ImmutableList<String> NAME =
      ImmutableList.of("name", "kernelname", "kernel_name", "function");
  private static final ImmutableList<String> TIME =
      ImmutableList.of("totalduration", "end", "end_timestamp");
  private static final Pattern DESCRIPTOR_SUFFIX = Pattern.compile("( \\[clone \\.kd]|\\.kd)$");

  /** The statistics of kernels and of runtime calls have the same header. */
  private static final Pattern RUNTIME_CALL =
      Pattern.compile("(__)?hip[A-Z]\\w*|hsa_\\w+|roctx\\w+|[A-Z_]+_API(_\\w+)?");

  @Override
  public boolean recognises(InputFile file) {
    return table(file).isPresent();
  }

  @Override
  public Profile read(InputFile file) {
    Profile.Builder profile = Profile.builder();
    Set<List<String>> dispatches = new HashSet<>();
    table(file)
        .orElseThrow(
            () ->
                new BenchlineException(
                    file.path() + ": neither rocprof's statistics nor its kernel trace"))
        .addSomeTo(
            profile,
            row -> isRepeat(row, dispatches) ? Optional.empty() : Optional.of(operation(row)));
    return profile.build();
  }

  private static Optional<TimeTable> table(InputFile file) {
    return TimeTable.find(
        file,
        TimeUnit.NANOSECONDS,
        List.of(NAME, TIME, List.of("calls", "begin", "start_timestamp")));
  }

  private static Operation operation(TimeTable.Row row) {
    String name = row.text(NAME);
    return RUNTIME_CALL.matcher(name).matches() || !row.text(List.of("function")).isEmpty()
        ? Operation.hostCall(name)
        : Operation.kernel(DESCRIPTOR_SUFFIX.matcher(name).replaceFirst(""));
  }

  /** A dispatch has a row for each of its counters. */
  private static boolean isRepeat(TimeTable.Row row, Set<List<String>> dispatches) {
    return !row.text(List.of("counter_name")).isEmpty()
        && !dispatches.add(
            Stream.of("process_id", "agent_id", "dispatch_id", "start_timestamp")
                .map(column -> row.text(List.of(column)))
                .toList());
  }
}
