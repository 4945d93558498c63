package dev.benchline.runner.benchmark.server;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.benchline.core.code.MachineCode;
import dev.benchline.core.pair.Probe;
import dev.benchline.core.stack.Frame;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.probe.Counting;
import dev.benchline.runner.probe.Disassembler;
import dev.benchline.runner.probe.MeasuredPeriod;
import dev.benchline.runner.probe.ProfilingProbe;
import dev.benchline.runner.probe.ProfilingTarget;
import dev.benchline.runner.probe.Sources;
import dev.benchline.runner.server.Session;
import dev.benchline.runner.source.SideFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** One dataset of a program, for a probe. */
final class DatasetTarget implements ProfilingTarget {
  private static final Pattern ENTRY = Pattern.compile(".*(bl_call|futhark_entry)_.*");

  /** A sample holds only the top of a stack, which may end before {@code main}. */
  private static final Pattern SERVER =
      Pattern.compile("main|(_ZL\\d+)?bl_.*|run_server|process_line|cmd_call");

  private final Kernels kernels;
  private final Workload workload;
  private final Sources sources;
  private final boolean isExecutable;
  private final Supplier<Path> twin = Suppliers.memoize(this::buildTwin);

  DatasetTarget(Kernels kernels, Workload workload) {
    this.kernels = kernels;
    this.workload = workload;
    this.isExecutable = Elf.isElf(workload.build().artifact());
    this.sources =
        new Sources(
            workload.source().setup().files().top(),
            workload.source().program().root(),
            job().isolation());
  }

  /** Empty if the work is done on a device. */
  public Optional<Probe> probe() {
    return kernels.isOnDevice(workload.source())
        ? Optional.empty()
        : Optional.of(new ProfilingProbe(this, job()));
  }

  /** Empty unless the backend makes an executable that has symbols and does the work itself. */
  public Optional<MachineCode> code() throws BenchmarkFailure {
    return !isExecutable || kernels.isOnDevice(workload.source())
        ? Optional.empty()
        : Optional.of(new Disassembler(sources, kernels.job()).whole(twin.get()))
            .filter(code -> code.routines().size() > 1);
  }

  private JobContext job() {
    return workload.source().setup().files().job();
  }

  private Path artifact() {
    return workload.build().artifact();
  }

  private Host host(UnaryOperator<Command> tool) {
    return kernels.host(workload.launch().slower(SLOWER).with(tool), workload.source());
  }

  @Override
  public MeasuredPeriod loop(UnaryOperator<Command> tool, Duration time) throws BenchmarkFailure {
    try (Host host = host(tool)) {
      Session session = host.load(workload.source().dataset().entry(), workload.input());
      session.callAndReset();
      RangeSet<Long> windows = TreeRangeSet.create();
      DoubleSummaryStatistics calls = new DoubleSummaryStatistics();
      Stopwatch watch = Stopwatch.createStarted();
      do {
        long start = System.nanoTime();
        calls.accept(session.call().elapsedNanos());
        windows.add(Range.closed(start, System.nanoTime()));
        session.reset();
      } while (watch.elapsed().compareTo(time) < 0);
      return new MeasuredPeriod(end -> windows, calls.getSum(), calls.getMin());
    }
  }

  /** A server's own thread also reads commands and answers them. */
  @Override
  public boolean isMeasured(List<Frame> stack) {
    return !isExecutable
        || stack.stream().noneMatch(frame -> SERVER.matcher(frame.symbol()).matches())
        || stack.stream().anyMatch(frame -> ENTRY.matcher(frame.symbol()).matches());
  }

  @Override
  public Optional<Counting> counting() {
    String entry = workload.source().dataset().entry();
    Counting.Calls calls =
        (tool, wanted) -> {
          try (Host host = host(tool)) {
            Session session = host.load(entry, workload.input());
            for (long call = 0; call < wanted; call++) {
              session.call();
            }
            return 1;
          }
        };
    return Optional.of(
            new Counting(
                Counting.Way.DIFFERENCE,
                entrySymbol(entry).map(symbol -> new Counting.Marks(symbol, null)),
                calls))
        .filter(unused -> isExecutable);
  }

  /**
   * Callgrind drops the second of two options that have one wildcard, so the name must be exact.
   */
  private Optional<String> entrySymbol(String entry) {
    Pattern symbol =
        Pattern.compile(
            "(_ZL\\d+)?(bl_call|futhark_entry)_" + Pattern.quote(entry) + "(P\\d+bl_value)?");
    return Attempt.of(
            () ->
                kernels
                    .job()
                    .ask(
                        Command.of(
                            List.of("nm", "--format=just-symbols", artifact().toString()),
                            Map.of())))
        .ifSucceeded()
        .flatMap(symbols -> symbols.lines().filter(symbol.asMatchPredicate()).findFirst());
  }

  @Override
  public Sources sources() {
    return sources;
  }

  @Override
  public Path withDebugInformation(Path module) {
    return module.equals(SideFiles.realPath(artifact())) ? twin.get() : module;
  }

  /** A build with debug information is used only if its code is the very code that was timed. */
  private Path buildTwin() {
    List<String> flags = workload.compiler().debugFlags();
    return flags.isEmpty()
        ? artifact()
        : Attempt.of(() -> kernels.buildWith(workload.source(), flags).artifact())
            .ifSucceeded()
            .filter(built -> Elf.codeHash(built, built).equals(Elf.codeHash(artifact(), built)))
            .orElse(artifact());
  }
}
