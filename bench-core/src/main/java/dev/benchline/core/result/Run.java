package dev.benchline.core.result;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import dev.benchline.core.Hashes;
import dev.benchline.core.Internal;
import dev.benchline.core.plugin.InputFile;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * One pass over a suite, by Benchline or by another tool.
 *
 * @param id unique, and safe as a file name
 * @param tool {@code benchline}, or the format that the run was imported from
 * @param interrupted true if it was stopped before it had measured everything
 * @param settings how long and how often it measured, for people to read
 * @param programsWithStrayDatasets those with a dataset outside every test block, which was not run
 */
public record Run(
    String id,
    String tool,
    Instant started,
    boolean interrupted,
    Revision revision,
    Machine machine,
    List<Toolchain> toolchains,
    Map<String, String> settings,
    List<Measurement> measurements,
    Set<Attachment> attachments,
    List<String> warnings,
    @Internal Set<String> programsWithStrayDatasets) {
  public static final String OWN_TOOL = "benchline";

  /** The setting that names the variant or backend that the others are measured against. */
  public static final String BASELINE = "baseline";

  /**
   * The setting that lists flags which came from the command line or the environment, and not from
   * the revision.
   */
  public static final String AD_HOC = "adHocFlags";

  /** The setting in which another tool's file names its host. It is not published. */
  @Internal public static final String HOST = "host";

  /** The setting of Go's count of processors. */
  @Internal public static final String GOMAXPROCS = "GOMAXPROCS";

  /**
   * The setting that holds a suffix which was removed from Go's names as {@link #GOMAXPROCS}, but
   * may belong to them.
   */
  @Internal public static final String DOUBTFUL_SUFFIX = "suffix";

  /** The setting that marks a run as a side of {@code vs}. */
  @Internal public static final String OF_TYPED_COMMANDS = "typedCommands";

  /** The start of an imported run whose file has no date for it. Recording it gives it one. */
  public static final Instant UNDATED = Instant.EPOCH;

  private static final DateTimeFormatter ID_TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final Pattern ID = Pattern.compile("[0-9A-Za-z][0-9A-Za-z-]{0,99}");

  @Internal
  public Run {
    requireId(id);
    toolchains = List.copyOf(toolchains);
    settings = ImmutableSortedMap.copyOf(settings);
    measurements = List.copyOf(measurements);
    attachments = ImmutableSet.copyOf(attachments);
    warnings = List.copyOf(warnings);
    programsWithStrayDatasets = ImmutableSortedSet.copyOf(programsWithStrayDatasets);
  }

  public Run(
      String id,
      String tool,
      Instant started,
      boolean interrupted,
      Revision revision,
      Machine machine,
      List<Toolchain> toolchains,
      Map<String, String> settings,
      List<Measurement> measurements,
      Set<Attachment> attachments,
      List<String> warnings) {
    this(
        id,
        tool,
        started,
        interrupted,
        revision,
        machine,
        toolchains,
        settings,
        measurements,
        attachments,
        warnings,
        Set.of());
  }

  /** Ids become the names of files. */
  @Internal
  public static void requireId(String id) {
    checkArgument(ID.matcher(id).matches(), "an id holds only letters, digits and hyphens");
  }

  /** Starts a run that has nothing in it. */
  public static Builder builder(String id, String tool, Instant started) {
    return new Builder(id, tool, started);
  }

  /** Starts one of Benchline's own runs, with a new id. */
  public static Builder startedAt(Instant now) {
    String id = ID_TIME.format(now) + "-" + UUID.randomUUID().toString().substring(0, 8);
    return builder(id, OWN_TOOL, now.truncatedTo(ChronoUnit.MILLIS));
  }

  /** Starts a run read from another tool's file. Its id follows from the file's content. */
  public static Builder importedFrom(InputFile file, String tool) {
    return builder(file.hash().substring(0, 16), tool, UNDATED);
  }

  /** One of its timings with the host's time in the place of a device's, if it has that. */
  @Internal
  public Measurement byTheHost(Measurement timing) {
    return timing.clock() == Measurement.Clock.HOST
        ? timing
        : measurements.stream()
            .filter(one -> one.series().equals(timing.series().withMetric(Series.HOST_TIME)))
            .findFirst()
            .map(onHost -> timing.with(onHost.outcome()).withClock(Measurement.Clock.HOST))
            .orElse(timing);
  }

  public Builder toBuilder() {
    return builder(id, tool, started)
        .interrupted(interrupted)
        .revision(revision)
        .machine(machine)
        .toolchains(toolchains)
        .settings(settings)
        .measurements(measurements)
        .attachments(attachments)
        .warnings(warnings)
        .programsWithStrayDatasets(programsWithStrayDatasets);
  }

  public boolean hasFailures() {
    return measurements.stream().anyMatch(measurement -> measurement.failure().isPresent());
  }

  /**
   * This run, as one of {@code otherRevision} on the machine {@code machineName}. If that changes
   * anything, it gets an id of its own, which is the same each time.
   */
  public Run attributedTo(Revision otherRevision, String machineName) {
    boolean sameMachine = machineName.equals(machine.name());
    if (sameMachine && otherRevision.equals(revision)) {
      return this;
    }
    return derived(String.join("\n", otherRevision.id(), otherRevision.branch(), machineName))
        .revision(otherRevision)
        .machine(machine.named(machineName))
        .measurements(
            sameMachine ? measurements : Lists.transform(measurements, m -> m.on(machineName)))
        .build();
  }

  /**
   * A copy under another id, which follows from this run's and from {@code how} it is to differ.
   */
  Builder derived(String how) {
    Builder copy = toBuilder();
    copy.id = Hashes.id(List.of(id + "\n" + how));
    return copy;
  }

  /**
   * Several runs seen as one, with the facts of the last. Where two have the same series, the later
   * wins, and its failure also hides the other metrics of that dataset.
   */
  public static Run merge(List<Run> oldestFirst) {
    Map<Series, Measurement> latest = new LinkedHashMap<>();
    Map<List<String>, Toolchain> toolchains = new LinkedHashMap<>();
    Set<Attachment> attachments = new LinkedHashSet<>();
    for (Run run : oldestFirst) {
      Set<Series> timed = run.measurements.stream().map(Measurement::series).collect(toSet());
      latest
          .keySet()
          .removeIf(
              series ->
                  timed.contains(series.withMetric(Series.TIME))
                      || timed.contains(series.withMetric(Series.VALUE)));
      run.measurements.forEach(measurement -> latest.put(measurement.series(), measurement));
      run.toolchains.forEach(used -> toolchains.put(List.of(used.backend(), used.variant()), used));
      attachments.addAll(run.attachments);
    }
    return oldestFirst.get(oldestFirst.size() - 1).toBuilder()
        .measurements(latest.values())
        .toolchains(toolchains.values())
        .programsWithStrayDatasets(
            oldestFirst.stream().flatMap(run -> run.programsWithStrayDatasets.stream()).toList())
        .attachments(attachments)
        .build();
  }

  /** Collects a run. Methods named in the plural replace what was there. */
  public static final class Builder {
    private String id;
    private final String tool;
    private Instant started;
    private boolean interrupted;
    private Revision revision = Revision.UNKNOWN;
    private Machine machine = Machine.UNKNOWN;
    private List<Toolchain> toolchains = List.of();
    private Map<String, String> settings = Map.of();
    private List<Measurement> measurements = new ArrayList<>();
    private Set<Attachment> attachments = new LinkedHashSet<>();
    private List<String> warnings = new ArrayList<>();
    private Set<String> programsWithStrayDatasets = Set.of();

    private Builder(String id, String tool, Instant started) {
      this.id = id;
      this.tool = tool;
      this.started = started;
    }

    public Builder started(Instant value) {
      started = value;
      return this;
    }

    public Builder interrupted(boolean value) {
      interrupted = value;
      return this;
    }

    public Builder revision(Revision value) {
      revision = value;
      return this;
    }

    public Builder machine(Machine value) {
      machine = value;
      return this;
    }

    public Builder toolchains(Collection<Toolchain> value) {
      toolchains = List.copyOf(value);
      return this;
    }

    public Builder settings(Map<String, String> value) {
      settings = Map.copyOf(value);
      return this;
    }

    public Builder measurements(Collection<Measurement> value) {
      measurements = new ArrayList<>(value);
      return this;
    }

    public Builder attachments(Collection<Attachment> value) {
      attachments = new LinkedHashSet<>(value);
      return this;
    }

    public Builder warnings(Collection<String> value) {
      warnings = new ArrayList<>(value);
      return this;
    }

    @Internal
    public Builder programsWithStrayDatasets(Collection<String> value) {
      programsWithStrayDatasets = Set.copyOf(value);
      return this;
    }

    public Builder add(Measurement measurement) {
      measurements.add(measurement);
      return this;
    }

    public Builder attach(Attachment attachment) {
      attachments.add(attachment);
      return this;
    }

    public Builder warn(String warning) {
      warnings.add(warning);
      return this;
    }

    public Run build() {
      return new Run(
          id,
          tool,
          started,
          interrupted,
          revision,
          machine,
          toolchains,
          settings,
          measurements,
          attachments,
          warnings,
          programsWithStrayDatasets);
    }
  }
}
