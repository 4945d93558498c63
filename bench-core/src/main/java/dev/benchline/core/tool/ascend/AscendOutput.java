package dev.benchline.core.tool.ascend;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Progress;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.profile.Operation;
import dev.benchline.core.profile.Outline;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.ProfileFormat;
import dev.benchline.core.profile.TimeTable;
import dev.benchline.core.profile.View;
import dev.benchline.core.tool.chrome.ChromeTrace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what torch_npu or MindSpore wrote for one rank: its folder, or one table of kernels. */
public final class AscendOutput implements ProfileFormat {
  private static final String OUTPUT = "ASCEND_PROFILER_OUTPUT";
  private static final String KERNELS = "kernel_details.csv";
  private static final String STATISTICS = "op_statistic.csv";
  private static final String STEP_TIMES = "step_trace_time.csv";
  private static final String TRACE = "trace_view.json";
  private static final Pattern INFO = Pattern.compile("profiler_info_(\\d{1,9})\\.json");
  private static final Pattern FOLDER = Pattern.compile(".*_ascend_(pt|ms)|" + OUTPUT);

  private static final double MIN_SHARE_LISTED = 0.9;

  private static final ImmutableList<String> NAME = ImmutableList.of("name", "op name", "op type");
  private static final ImmutableList<String> TYPE = ImmutableList.of("type", "op type");
  private static final ImmutableList<String> CORE =
      ImmutableList.of("accelerator core", "core type", "task type");
  private static final ImmutableList<String> TIME =
      ImmutableList.of("duration", "task duration", "total time");
  private static final ImmutableList<String> SHAPES = ImmutableList.of("input shapes");
  private static final ImmutableList<String> COMPUTING = ImmutableList.of("computing");
  private static final ImmutableList<String> FREE = ImmutableList.of("free");
  private static final ImmutableSet<String> COMMUNICATION_CORES =
      ImmutableSet.of("HCCL", "COMMUNICATION");

  @Override
  public boolean recognises(InputFile file) {
    Path path = file.path();
    if (!Files.isDirectory(path)) {
      return path.toString().matches(".*(ascend_\\w+_profiler|msprof)\\w*\\.db")
          || kernels(file).isPresent();
    }
    return Files.isDirectory(path.resolve(OUTPUT))
        || FOLDER.matcher(String.valueOf(path.toAbsolutePath().normalize().getFileName())).matches()
        || part(path, KERNELS).isPresent();
  }

  /** A table's Device_id is not the rank, which only the name of a file gives. */
  @Override
  public OptionalInt rank(InputFile file) {
    Path folder = file.path().toAbsolutePath().normalize();
    folder = Files.isDirectory(folder) ? folder : folder.resolveSibling("");
    folder = folder.endsWith(OUTPUT) ? folder.resolveSibling("") : folder;
    return InputPaths.namesIn(folder)
        .map(INFO::matcher)
        .filter(Matcher::matches)
        .mapToInt(name -> Integer.parseInt(name.group(1)))
        .min();
  }

  @Override
  public Optional<Outline> outline(InputFile folder) {
    Optional<TimeTable> stepTimes =
        part(folder.path(), STEP_TIMES)
            .flatMap(file -> TimeTable.find(file, TimeUnit.MICROSECONDS, List.of(COMPUTING, FREE)));
    return stepTimes
        .map(
            table -> {
              SortedMap<Integer, Outline.Load> loads = new TreeMap<>();
              boolean whole =
                  table.forEach(
                      row ->
                          loads.put(
                              row.step(),
                              new Outline.Load(
                                  Math.max(0, row.nanos(COMPUTING)),
                                  Math.max(0, row.nanos(FREE)))));
              Set<View> views = EnumSet.noneOf(View.class);
              kernelFile(folder.path()).ifPresent(unused -> views.add(View.DEVICE));
              part(folder.path(), TRACE).ifPresent(unused -> views.add(View.HOST));
              return new Outline(views, loads, !whole);
            })
        .filter(outline -> !outline.loads().isEmpty());
  }

  @Override
  public Profile read(InputFile file) {
    return read(file, EnumSet.allOf(View.class), Progress.SILENT);
  }

  @Override
  public Profile read(InputFile given, Set<View> wanted, Progress progress) {
    Path path = given.path();
    Optional<InputFile> kernelFile =
        Files.isDirectory(path)
            ? kernelFile(path)
            : Optional.of(given).filter(unused -> !path.toString().endsWith(".db"));
    Optional<InputFile> trace = part(path, TRACE);
    if (kernelFile.isEmpty() && trace.isEmpty()) {
      throw withoutText(path);
    }
    Profile.Builder profile = Profile.builder();
    rank(given).ifPresent(profile::rank);
    if (wanted.contains(View.DEVICE)) {
      kernelFile.ifPresentOrElse(
          file -> addKernels(file, outline(given), profile),
          () -> profile.warn("it has no " + KERNELS));
    }
    if (wanted.contains(View.HOST)) {
      trace.ifPresent(file -> ChromeTrace.addOperators(file, profile, progress));
    }
    return profile.build();
  }

  /** A table that ends at the end of a row looks whole, but falls short of the step times. */
  private static void addKernels(
      InputFile file, Optional<Outline> stepTimes, Profile.Builder profile) {
    long listed =
        kernels(file)
            .orElseThrow(
                () ->
                    new BenchlineException(
                        file.path()
                            + ": no header with a kernel's name, core and duration; is the file empty?"))
            .addTo(profile, AscendOutput::operation);
    long computed =
        stepTimes.stream()
            .flatMap(outline -> outline.loads().values().stream())
            .mapToLong(Outline.Load::computeNanos)
            .sum();
    if ((double) listed < MIN_SHARE_LISTED * (double) computed) {
      profile.cutShort(
          Set.of(View.DEVICE),
          file.path().getFileName()
              + " is cut short: its kernels take less than the computing time in "
              + STEP_TIMES);
    }
    if (file.path().endsWith(STATISTICS)) {
      profile.warn("only " + STATISTICS + " is read, which has no steps, shapes or communication");
    }
  }

  private static Operation operation(TimeTable.Row row) {
    String name = row.text(NAME);
    String core = row.text(CORE);
    // Shapes are quoted twice.
    String shapes = CharMatcher.is('"').trimFrom(row.text(SHAPES));
    boolean communication =
        COMMUNICATION_CORES.contains(core.toUpperCase(Locale.ROOT)) || name.startsWith("hcom_");
    return new Operation(View.DEVICE, "", name, row.text(TYPE), core, shapes, communication);
  }

  private static BenchlineException withoutText(Path path) {
    boolean database =
        !Files.isDirectory(path)
            || InputPaths.inFolder(path).stream().anyMatch(file -> file.toString().endsWith(".db"));
    return new BenchlineException(
        path
            + (database
                ? ": Benchline reads Ascend's text files, not its .db"
                : ": no kernel files here (" + KERNELS + " or " + STATISTICS + "), and no " + TRACE)
            + ". Export them with torch_npu.profiler.profiler.analyse(FOLDER, export_type=\"text\"), or profile with export_type=ExportType.Text");
  }

  private static Optional<TimeTable> kernels(InputFile file) {
    return TimeTable.find(file, TimeUnit.MICROSECONDS, List.of(NAME, CORE, TIME));
  }

  /** The statistics have no steps, shapes or communication, so they are second best. */
  private static Optional<InputFile> kernelFile(Path folder) {
    return part(folder, KERNELS).or(() -> part(folder, STATISTICS));
  }

  private static Optional<InputFile> part(Path folder, String name) {
    return Stream.of(folder.resolve(OUTPUT), folder)
        .flatMap(place -> Stream.of(place.resolve(name), place.resolve(name + ".gz")))
        .filter(Files::isRegularFile)
        .map(InputFile::new)
        .findFirst();
  }
}
