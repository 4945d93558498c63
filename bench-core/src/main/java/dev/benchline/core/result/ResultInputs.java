package dev.benchline.core.result;

import com.google.common.collect.Maps;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.Glob;
import dev.benchline.core.Internal;
import dev.benchline.core.file.InputPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the results files that a user names: by path, by folder or by wildcard. */
public final class ResultInputs {
  /**
   * In a folder, a file that is named so must be results. Others are read only if they are
   * recognised.
   */
  private static final Pattern DATA_FILE = Pattern.compile("(?i).*\\.(json|csv|tsv)(\\.gz)?");

  private final ResultFiles files;
  private final @Nullable String format;
  private final List<Glob> higherIsBetter;
  private final List<Glob> lowerIsBetter;
  private final Environment environment;

  /** Recognises the built-in formats, and takes directions as the files give them. */
  public ResultInputs() {
    this(new ResultFiles(), null, List.of());
  }

  /**
   * @param format null to recognise each file's
   * @param higherIsBetter the benchmarks or metrics of other tools' files in which more is better;
   *     times are never among them
   */
  public ResultInputs(ResultFiles files, @Nullable String format, List<Glob> higherIsBetter) {
    this(files, format, higherIsBetter, List.of(), Environment.PROCESS);
  }

  @Internal
  public ResultInputs(
      ResultFiles files,
      @Nullable String format,
      List<Glob> higherIsBetter,
      List<Glob> lowerIsBetter,
      Environment environment) {
    this.lowerIsBetter = List.copyOf(lowerIsBetter);
    this.environment = environment;
    this.files = files;
    this.format = format;
    this.higherIsBetter = List.copyOf(higherIsBetter);
  }

  /** The runs of all the files, in order. If one cannot be read, none is returned. */
  public List<Run> read(List<String> typed) {
    return typed.stream()
        .flatMap(one -> paths(one).stream())
        .distinct()
        .flatMap(file -> read(file).stream())
        .toList();
  }

  public List<Run> read(Path file) {
    return (format == null ? files.read(file) : files.read(file, format))
        .stream().map(this::directed).toList();
  }

  @Internal
  public Path locate(String typed) {
    return environment.locate(typed);
  }

  /** The opposite of {@link #locate}. */
  @Internal
  public String asTyped(Path file) {
    Path folder = locate("");
    return (file.startsWith(folder) ? folder.relativize(file) : file).toString();
  }

  /** The files that one word stands for. */
  public List<Path> paths(String typed) {
    Path path = locate(typed);
    List<Path> found =
        Files.isDirectory(path) && !files.isOneSource(path)
            ? InputPaths.inFolder(path).stream()
                .filter(
                    file -> DATA_FILE.matcher(file.toString()).matches() || files.recognises(file))
                .toList()
            : InputPaths.isWildcard(path.toString())
                ? InputPaths.matching(path.toString())
                : List.of(path);
    if (found.isEmpty()) {
      throw new BenchlineException(
          typed
              + (Files.isDirectory(path)
                  ? ": a folder with no results file in it"
                  : ": no file matches"));
    }
    return found;
  }

  private Run directed(Run run) {
    if (run.tool().equals(Run.OWN_TOOL)) {
      return run;
    }
    List<Measurement> measurements = run.measurements().stream().map(this::directed).toList();
    Run.Builder directed =
        measurements.equals(run.measurements())
            ? run.toBuilder()
            : run.derived(
                    higherIsBetter + (lowerIsBetter.isEmpty() ? "" : lowerIsBetter.toString()))
                .measurements(measurements);
    measurements.stream()
        .filter(one -> one.series().isMain() && !one.hasDirection())
        .findFirst()
        .ifPresent(
            figure ->
                directed.warn(
                    "it is not known whether more is better for \""
                        + figure.series().label()
                        + "\", so it gets no verdict; give --higher-is-better or --lower-is-better"));
    return directed.build();
  }

  private Measurement directed(Measurement read) {
    boolean rises = names(higherIsBetter, read);
    if (read.unit().equals(Unit.NANOSECONDS) || !(rises || names(lowerIsBetter, read))) {
      return read;
    }
    return new Measurement(
        read.series(),
        read.machine(),
        new Unit(read.unit().name(), !rises, read.unit().isExact()),
        read.outcome(),
        Maps.filterKeys(read.details(), key -> !key.equals(Measurement.DIRECTION)));
  }

  private static boolean names(List<Glob> globs, Measurement read) {
    return globs.stream()
        .anyMatch(
            glob ->
                glob.matches(read.series().benchmark())
                    || glob.matches(read.series().metric())
                    || glob.matches(read.unit().name()));
  }
}
