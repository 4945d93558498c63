package dev.benchline.jmh;

import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;

/** What this JVM has used so far. */
final class Usage {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final int PAGE_BYTES = 4096;

  private final long nanos = System.nanoTime();
  private final long compilingMillis = compilingMillis();
  private final long collectingMillis = collectingMillis();
  private final long startedThreads = THREADS.getTotalStartedThreadCount();
  private final Map<Long, Long> cpuNanos = new HashMap<>();
  private final long residentBytes;

  @SuppressWarnings("deprecation") // Java 8 has no Thread.threadId.
  Usage() throws IOException {
    byte[] sizes = Files.readAllBytes(Paths.get("/proc/self/statm"));
    residentBytes =
        PAGE_BYTES * Long.parseLong(new String(sizes, StandardCharsets.US_ASCII).split(" ")[1]);
    for (long thread : THREADS.getAllThreadIds()) {
      cpuNanos.put(thread, THREADS.getThreadCpuTime(thread));
    }
    cpuNanos.remove(Thread.currentThread().getId());
  }

  Map<String, Object> since(Usage start) {
    long busiest = 0;
    long all = 0;
    for (long thread : cpuNanos.keySet()) {
      long spent = cpuNanos.get(thread) - start.cpuNanos.getOrDefault(thread, 0L);
      busiest = Math.max(busiest, spent);
      all += spent;
    }
    return Answer.object(
        "wallNanos", nanos - start.nanos,
        "compilingMillis", compilingMillis - start.compilingMillis,
        "collectingMillis", collectingMillis - start.collectingMillis,
        "grownBytes", residentBytes - start.residentBytes,
        "parallel", all > 1.05 * busiest || startedThreads > start.startedThreads);
  }

  private static long compilingMillis() {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    return compiler != null && compiler.isCompilationTimeMonitoringSupported()
        ? compiler.getTotalCompilationTime()
        : 0;
  }

  private static long collectingMillis() {
    long sum = 0;
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      sum += collector.getCollectionTime();
    }
    return sum;
  }

  /** What all threads have allocated; -1 if this JVM cannot tell. */
  static long allocatedBytes() {
    if (!(THREADS instanceof com.sun.management.ThreadMXBean)) {
      return -1;
    }
    com.sun.management.ThreadMXBean counting = (com.sun.management.ThreadMXBean) THREADS;
    try {
      // Newer JVMs also count the threads that have ended.
      return (Long)
          com.sun.management.ThreadMXBean.class
              .getMethod("getTotalThreadAllocatedBytes")
              .invoke(counting);
    } catch (ReflectiveOperationException older) {
      long sum = 0;
      for (long bytes : counting.getThreadAllocatedBytes(THREADS.getAllThreadIds())) {
        sum += Math.max(0, bytes);
      }
      return sum;
    }
  }
}
