package dev.benchline.core.profile;

import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Json;
import dev.benchline.core.result.Attachment;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The profiles that a run keeps: for each benchmark, the kernels of one call. */
public final class RunProfiles {
  /** Futhark's multicore backend reports a loop by chunk and in total, and again as a task. */
  private static final Pattern PART_OF_TASK =
      Pattern.compile("futhark_mc_.*_parloop_\\d+(_total)?");

  private final Run run;
  private final Function<String, Optional<Attachment>> stored;
  private final Multiset<String> buildsByLabel;

  /** {@code stored} finds by its hash an attachment that the run does not carry. */
  public RunProfiles(Run run, Function<String, Optional<Attachment>> stored) {
    this.run = run;
    this.stored = stored;
    this.buildsByLabel =
        run.measurements().stream()
            .map(Measurement::series)
            .filter(Series::isTime)
            .map(Series::label)
            .collect(toCollection(HashMultiset::create));
  }

  /** One profile of all benchmarks, each of which is the scope of its kernels. */
  public Profile all() {
    Profile.Builder profile = Profile.builder();
    for (Measurement timing : timings().toList()) {
      List<Span<Launch>> launches = launches(timing, profile::warn);
      add(launches, scope(timing), profile);
      if (!run.tool().equals(Run.OWN_TOOL)
          && !launches.isEmpty()
          && launches.get(0).what().name.startsWith("builtin#replicate")) {
        profile.warn(
            scope(timing)
                + ": "
                + launches.get(0).what().name
                + " may be the server's start-up, which futhark bench counts");
      }
    }
    return profile.build();
  }

  /** The profile of one series; empty if the run has none. */
  public Optional<Profile> of(Series series) {
    return timings()
        .filter(timing -> timing.series().equals(series.withMetric(Series.TIME)))
        .findFirst()
        .map(
            timing -> {
              Profile.Builder profile = Profile.builder();
              add(launches(timing, profile::warn), "", profile);
              return profile.build();
            });
  }

  public boolean isEmpty() {
    return timings().findAny().isEmpty();
  }

  /** Reads one server's report, as {@code run -P} keeps it. */
  public static Profile read(Attachment report) {
    Profile.Builder profile = Profile.builder();
    add(launches(report, profile::warn), "", profile);
    return profile.build();
  }

  /** Writes a Chrome trace with a process for each benchmark. The stream is left open. */
  public void writeTrace(OutputStream out) throws IOException {
    try (JsonGenerator json = Json.MAPPER.createGenerator(out)) {
      json.writeStartObject();
      json.writeArrayFieldStart("traceEvents");
      int process = 0;
      for (Measurement timing : timings().toList()) {
        ObjectNode title = event("M", "process_name", ++process);
        title.putObject("args").put("name", scope(timing));
        json.writeTree(title);
        List<Span<Launch>> launches = launches(timing, warning -> {});
        long origin = launches.stream().mapToLong(Span::start).min().orElse(0);
        Map<String, Integer> threads = new HashMap<>();
        for (Span<Launch> span : launches) {
          Launch launch = span.what();
          ObjectNode event =
              event("X", launch.name, process)
                  .put("cat", "kernel")
                  .put("tid", threads.computeIfAbsent(launch.thread, unused -> threads.size() + 1))
                  .put("ts", BigDecimal.valueOf(span.start() - origin, 3))
                  .put("dur", BigDecimal.valueOf(span.nanos(), 3));
          if (launch.mayEnclose()) {
            event.putObject("args").put("hlo_op", launch.name);
          }
          json.writeTree(event);
        }
      }
      json.writeEndArray();
      json.writeEndObject();
    }
  }

  private static ObjectNode event(String phase, String name, int process) {
    return Json.MAPPER.createObjectNode().put("ph", phase).put("name", name).put("pid", process);
  }

  private record Launch(String name, String thread) {
    /** Only XLA's operations on a processor name a thread, and its loops enclose their bodies. */
    boolean mayEnclose() {
      return !thread.isEmpty();
    }
  }

  private Stream<Measurement> timings() {
    return run.measurements().stream()
        .filter(
            measurement ->
                measurement.series().isTime()
                    && measurement.detail(Measurement.PROFILE).isPresent());
  }

  private String scope(Measurement timing) {
    Series series = timing.series();
    return series.label()
        + (buildsByLabel.count(series.label()) > 1 ? " (" + series.build() + ")" : "");
  }

  private static void add(List<Span<Launch>> launches, String scope, Profile.Builder profile) {
    ObjLongConsumer<Span<Launch>> add =
        (span, self) ->
            profile.call(
                Operation.kernel(span.what().name).in(scope), Profile.NO_STEP, self, span.nanos());
    for (Collection<Span<Launch>> thread :
        Multimaps.index(launches, span -> span.what().thread).asMap().values()) {
      if (thread.iterator().next().what().mayEnclose()) {
        Span.withSelfTimes(List.copyOf(thread), add);
      } else {
        thread.forEach(span -> add.accept(span, span.nanos()));
      }
    }
  }

  private List<Span<Launch>> launches(Measurement timing, Consumer<String> warn) {
    String hash = timing.detail(Measurement.PROFILE).orElseThrow();
    Optional<Attachment> report =
        run.attachments().stream()
            .filter(carried -> carried.hash().equals(hash))
            .findAny()
            .or(() -> stored.apply(hash));
    if (report.isEmpty()) {
      warn.accept(scope(timing) + ": its profile is missing from the store");
    }
    return report
        .map(found -> launches(found, warning -> warn.accept(scope(timing) + ": " + warning)))
        .orElse(List.of());
  }

  /** Futhark gives no start times, so its kernels are laid end to end. */
  private static List<Span<Launch>> launches(Attachment attachment, Consumer<String> warn) {
    JsonNode report;
    try (InputStream in = attachment.open()) {
      report = Json.MAPPER.readTree(in);
    } catch (IOException e) {
      throw new BenchlineException(
          "the stored profile " + attachment.hash() + " is damaged; run the benchmark again", e);
    }
    report.path("warnings").forEach(warning -> warn.accept(warning.asText()));
    List<Span<Launch>> launches = new ArrayList<>();
    long end = 0;
    int dropped = 0;
    for (JsonNode event : report.path("events")) {
      Launch launch = new Launch(event.path("name").asText(), event.path("thread").asText());
      long nanos = Math.round(event.path("duration").asDouble(-1) * 1000);
      if (!Nanos.isDuration(nanos)) {
        dropped++;
      } else if (!PART_OF_TASK.matcher(launch.name).matches()) {
        long start = event.has("start") ? Math.round(event.path("start").asDouble() * 1000) : end;
        launches.add(new Span<>(launch, start, nanos, Span.UNCORRELATED));
        end = start + nanos;
      }
    }
    if (dropped > 0) {
      warn.accept("events dropped: " + dropped + " with " + Nanos.IMPOSSIBLE);
    }
    return launches;
  }
}
