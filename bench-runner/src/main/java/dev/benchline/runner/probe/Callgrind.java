package dev.benchline.runner.probe;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.stack.Simulation;
import dev.benchline.core.stack.Stacks;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.tool.valgrind.CallgrindFile;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.JobContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;

/** Runs a benchmark on Callgrind's processor, whose caches are the same on every machine. */
final class Callgrind {
  static final String REMEDY = "Install it (Debian: apt install valgrind)";

  private static final int CALLERS = 12;
  private static final double TRIFLE = 1e-5;
  private static final int MOST_SECONDS = 300;
  private static final int MOST_MEBIBYTES = 256;
  private static final ImmutableList<String> OPTIONS =
      ImmutableList.of(
          "--tool=callgrind",
          "--quiet",
          "--trace-children=yes",
          "--fair-sched=yes",
          "--cache-sim=yes",
          "--branch-sim=yes",
          "--I1=32768,8,64",
          "--D1=32768,8,64",
          "--LL=8388608,16,64",
          "--dump-instr=yes",
          "--demangle=no",
          "--separate-recs=1",
          "--separate-callers=" + CALLERS,
          "--vgdb=no");
  private static final ImmutableMap<Simulation.Event, ImmutableSet<String>> EVENTS =
      ImmutableMap.of(
          Simulation.Event.INSTRUCTIONS, ImmutableSet.of("Ir"),
          Simulation.Event.CACHE_MISSES, ImmutableSet.of("D1mr", "D1mw"),
          Simulation.Event.MEMORY_ACCESSES, ImmutableSet.of("DLmr", "DLmw"),
          Simulation.Event.BRANCH_MISSES, ImmutableSet.of("Bcm", "Bim"));

  private final Symbolizer symbolizer;
  private final JobContext job;

  Callgrind(Symbolizer symbolizer, JobContext job) {
    this.symbolizer = symbolizer;
    this.job = job;
  }

  /** {@code calls} is how many to make, where two processes are told apart by them. */
  Simulation simulate(Counting counting, long calls) throws BenchmarkFailure {
    if (counting.marks().isPresent() || counting.way() != Counting.Way.DIFFERENCE) {
      return run(counting, 2);
    }
    Simulation fewer = run(counting, calls);
    Simulation more = run(counting, 2 * calls);
    return new Simulation(
        Maps.toMap(
            EnumSet.allOf(Simulation.Event.class),
            event -> more.of(event).plus(fewer.of(event).times(-1)).times(1.0 / calls)));
  }

  private Simulation run(Counting counting, long calls) throws BenchmarkFailure {
    List<String> words =
        new ArrayList<>(
            List.of(
                "timeout",
                "--foreground",
                "--verbose",
                Integer.toString(MOST_SECONDS),
                job.require("valgrind", Variant.PLAIN, REMEDY).toString()));
    words.addAll(OPTIONS);
    counting
        .marks()
        .ifPresent(
            marks ->
                words.addAll(
                    List.of(
                        "--zero-before=" + marks.start(),
                        marks.end() == null
                            ? "--dump-after=" + marks.start()
                            : "--dump-before=" + marks.end())));
    Path folder = job.workspace().newPath("callgrind");
    words.add("--callgrind-out-file=" + folder.toString().replace("%", "%%") + "/%p");
    try {
      Files.createDirectory(folder);
      // Callgrind cannot follow the signals with which Go stops its threads.
      long made =
          counting
              .calls()
              .make(
                  command -> command.under(words).with(Map.of("GODEBUG", "asyncpreemptoff=1")),
                  calls);
      Map<Simulation.Event, Stacks> events = new EnumMap<>(Simulation.Event.class);
      for (Path file : dumps(folder, counting.marks().isPresent())) {
        for (Map.Entry<Simulation.Event, Map<List<Place>, Double>> event :
            new Dump(file).events().entrySet()) {
          events.merge(
              event.getKey(),
              symbolizer
                  .resolve(withoutTrifles(event.getValue()))
                  .times(counting.marks().isPresent() ? 1.0 / made : 1),
              Stacks::plus);
        }
      }
      return new Simulation(events);
    } catch (BenchmarkFailure e) {
      throw e.outcome()
              .message()
              .matches(
                  "(?si).*(SIGILL|illegal (opcode|instruction)|unrecognised instruction|unhandled instruction).*")
          ? new BenchmarkFailure(
              Outcome.Cause.TOOLCHAIN,
              "Valgrind lacks an instruction of this build, as it does those of AVX-512")
          : e;
    } catch (IOException e) {
      throw BenchlineException.about(folder, e);
    } finally {
      Workspace.delete(folder);
    }
  }

  /**
   * Most of a process's instructions run once or twice, and looking them all up takes seconds. They
   * count as one.
   */
  private static Map<List<Place>, Double> withoutTrifles(Map<List<Place>, Double> counts) {
    double least = TRIFLE * counts.values().stream().mapToDouble(Double::doubleValue).sum();
    Map<List<Place>, Double> kept = new LinkedHashMap<>();
    counts.forEach(
        (stack, count) ->
            kept.merge(
                count < least ? List.of(new Place("[other]", 0, "")) : stack, count, Double::sum));
    return kept;
  }

  /** Each process leaves a file, and each mark one with a number after a dot. */
  private static List<Path> dumps(Path folder, boolean marked) throws BenchmarkFailure {
    List<Path> all = InputPaths.inFolder(folder);
    List<Path> wanted =
        !marked
            ? all
            : all.stream()
                .filter(file -> !MoreFiles.getFileExtension(file).isEmpty())
                .max(comparingInt(file -> Integer.parseInt(MoreFiles.getFileExtension(file))))
                .stream()
                .toList();
    if (wanted.isEmpty()) {
      throw new BenchmarkFailure(
          Outcome.Cause.TOOLCHAIN,
          "Callgrind cannot find the measured call, since the executable has no symbols");
    }
    return wanted;
  }

  /**
   * One file. It names each function with its callers, and the costliest call of each such context
   * gives their places.
   */
  private static final class Dump implements CallgrindFile.Visitor {
    /** The callers after a name, or an address in place of one. */
    private static final Pattern CONTEXT = Pattern.compile("^0x\\p{XDigit}+('.*)?$|'.*");

    private record Caller(CallgrindFile.Site site, long instructions) {}

    private final Map<CallgrindFile.Site, long[]> costs = new LinkedHashMap<>();
    private final Map<String, Caller> callers = new HashMap<>();
    private final Map<String, Long> calls = new HashMap<>();
    private final Map<CallgrindFile.Site, Place> placesOfSites = new HashMap<>();
    private final List<String> names;

    Dump(Path file) throws BenchmarkFailure {
      if (file.toFile().length() > (long) MOST_MEBIBYTES << 20) {
        throw new BenchmarkFailure(
            Outcome.Cause.FLOOD, "Callgrind wrote over " + MOST_MEBIBYTES + " MiB");
      }
      names = CallgrindFile.read(new InputFile(file), this);
    }

    @Override
    public void cost(CallgrindFile.Site site, long[] counts) {
      long[] sums = costs.computeIfAbsent(site, unused -> new long[counts.length]);
      Arrays.setAll(sums, i -> sums[i] + counts[i]);
    }

    @Override
    public void call(CallgrindFile.Site site, String callee, long count, long[] counts) {
      calls.merge(callee, count, Long::sum);
      if (!callee.equals(site.function())) {
        callers.merge(
            callee,
            new Caller(site, counts[0]),
            BinaryOperator.maxBy(comparingLong(Caller::instructions)));
      }
    }

    Map<Simulation.Event, Map<List<Place>, Double>> events() {
      Map<Simulation.Event, Map<List<Place>, Double>> events =
          Maps.toMap(EnumSet.allOf(Simulation.Event.class), unused -> new LinkedHashMap<>());
      Map<String, Long> uncounted = new HashMap<>(calls);
      costs.forEach(
          (site, counts) -> {
            List<Place> stack = stack(site);
            BiConsumer<Simulation.Event, Long> add =
                (event, count) -> {
                  if (count != 0) {
                    requireNonNull(events.get(event)).merge(stack, (double) count, Double::sum);
                  }
                };
            EVENTS.forEach(
                (event, parts) ->
                    add.accept(
                        event,
                        parts.stream().mapToLong(part -> counts[names.indexOf(part)]).sum()));
            add.accept(
                Simulation.Event.CALLS, requireNonNullElse(uncounted.remove(site.function()), 0L));
          });
      return events;
    }

    private static Place place(CallgrindFile.Site site) {
      return new Place(
          site.object(), site.address(), CONTEXT.matcher(site.function()).replaceFirst(""));
    }

    private List<Place> stack(CallgrindFile.Site innermost) {
      Deque<Place> places = new ArrayDeque<>();
      for (Caller at = new Caller(innermost, 0);
          at != null && places.size() <= CALLERS;
          at = callers.get(at.site.function())) {
        places.push(placesOfSites.computeIfAbsent(at.site, Dump::place));
      }
      return List.copyOf(places);
    }
  }
}
