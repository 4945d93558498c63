package dev.benchline.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The machine that Benchline runs on. */
@Internal
public enum LocalExecutor implements Executor {
  INSTANCE;

  private static final String PROCESSORS_FIELD = "Cpus_allowed_list:";
  private static final ScheduledThreadPoolExecutor ALARMS =
      new ScheduledThreadPoolExecutor(
          1, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("benchline-alarms").build());

  static {
    ALARMS.setRemoveOnCancelPolicy(true);
  }

  @Override
  public Process start(ProcessBuilder process) throws IOException {
    return process.start();
  }

  @Override
  public void kill(Process process) {
    if (process.isAlive()) {
      killTree(process.toHandle());
    }
  }

  public static void killTree(ProcessHandle process) {
    // They cannot be found once their parent is dead.
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public Ticker ticker() {
    return Ticker.systemTicker();
  }

  @Override
  public Alarm every(Duration period, Runnable task) {
    long nanos = Math.max(1_000_000, TimeUnit.NANOSECONDS.convert(period));
    Future<?> alarm = ALARMS.scheduleWithFixedDelay(task, nanos, nanos, TimeUnit.NANOSECONDS);
    return () -> alarm.cancel(false);
  }

  @Override
  public List<Long> processors() {
    try (Stream<String> status = Files.lines(Path.of("/proc/self/status"), ISO_8859_1)) {
      return status
          .filter(line -> line.startsWith(PROCESSORS_FIELD))
          .findFirst()
          .map(line -> parseRanges(line.substring(PROCESSORS_FIELD.length())))
          .orElse(List.of(0L));
    } catch (IOException notLinux) {
      return List.of(0L);
    }
  }

  /** Reads a list such as {@code 0-3,8}. */
  private static List<Long> parseRanges(String list) {
    return Splitter.on(',')
        .trimResults()
        .splitToStream(list)
        .map(range -> Splitter.on('-').splitToList(range))
        .flatMap(
            ends ->
                LongStream.rangeClosed(
                        Long.parseLong(ends.get(0)), Long.parseLong(Iterables.getLast(ends)))
                    .boxed())
        .toList();
  }

  @Override
  public RandomGenerator random() {
    return ThreadLocalRandom.current();
  }
}
