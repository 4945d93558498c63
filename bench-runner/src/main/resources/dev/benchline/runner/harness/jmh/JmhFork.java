package dev.benchline.jmh;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.IterationType;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.format.OutputFormat;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * One fork of one benchmark. JMH's own runner runs it, and waits before each iteration until
 * Benchline asks for it.
 *
 * <p>Usage: {@code JmhFork NAME MODE COMBINATION [JMH's options]}. The requests are {@code start},
 * {@code pin PROCESSOR}, * {@code iterate NANOS}, {@code profile NANOS} and {@code finish}, which tears the benchmark down.
 * A single-shot benchmark runs all the iterations that it declares for one request.
 */
public final class JmhFork implements InvocationHandler {
  private static final int NAME_KEPT = 7;

  private final BufferedReader requests =
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
  private final String name;
  private final Mode mode;
  private String[] request;
  private Callable<?> profiler;
  private Usage start;
  private long startBytes;
  private double scores;
  private int iterations;
  private long operations;
  private long bytes;

  private JmhFork(String name, Mode mode) {
    this.name = name;
    this.mode = mode;
  }

  public static void main(String[] arguments) throws IOException {
    System.setProperty("jmh.ignoreLock", "true");
    JmhFork fork = new JmhFork(arguments[0], Mode.deepValueOf(arguments[1]));
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(new PrintStream(new Discarding()));
    fork.reply(Answer.object());
    Map<String, Object> last;
    try {
      Class<?>[] type = {OutputFormat.class};
      Object output = Proxy.newProxyInstance(JmhFork.class.getClassLoader(), type, fork);
      new Runner(fork.options(arguments), (OutputFormat) output).run();
      last = fork.figures();
    } catch (Throwable e) {
      last = Answer.object("failed", trace(e));
    }
    while (fork.request != null) {
      fork.reply(last);
    }
    System.exit(0);
  }

  private Options options(String[] arguments) throws Exception {
    String whole = Pattern.quote(name) + "$";
    Options given =
        arguments.length == 3
            ? new OptionsBuilder()
            : new CommandLineOptions(Arrays.copyOfRange(arguments, 3, arguments.length));
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .parent(given)
            .exclude("^(?!" + whole + ")")
            .mode(mode)
            .forks(0)
            .timeUnit(TimeUnit.NANOSECONDS)
            .shouldFailOnError(true);
    BenchmarkListEntry entry =
        JmhList.find(Collections.singletonList("^" + whole), Collections.emptyList())
            .iterator()
            .next();
    Map<String, String> parameters =
        JmhList.combinations(entry, given).get(Integer.parseInt(arguments[2]));
    for (String parameter : parameters.keySet()) {
      options.param(parameter, parameters.get(parameter));
    }
    return mode == Mode.SingleShotTime
        ? options.build()
        : options.warmupIterations(0).measurementIterations(Integer.MAX_VALUE).build();
  }

  /** The runner tells its output of each iteration, before and after it. */
  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
    if (method.getName().startsWith("iteration")
        && ((IterationParams) arguments[1]).getType() == IterationType.MEASUREMENT) {
      if (method.getName().equals("iteration")) {
        before((IterationParams) arguments[1], (Integer) arguments[2]);
      } else {
        after((IterationResult) arguments[3]);
      }
    }
    return null;
  }

  private void before(IterationParams params, int number) throws Exception {
    while (request != null && request[0].matches("start|pin")) {
      if (request[0].equals("pin")) {
        pinWorker(request[1]);
      }
      reply(Answer.object());
    }
    if (request == null && number == 1) {
      System.exit(0);
    }
    if (mode != Mode.SingleShotTime) {
      // JMH fixes these before it starts, and tears down in the iteration that it counts as last.
      set(params, "timeValue", TimeValue.nanoseconds(isEnding() ? 1 : Long.parseLong(request[1])));
      set(params, "count", isEnding() ? number : Integer.MAX_VALUE);
    }
    if (profiler == null && !isEnding() && request[0].equals("profile")) {
      profiler =
          (Callable<?>) Class.forName("dev.benchline.jmh.JfrSampler").getConstructor().newInstance();
    }
    start = new Usage();
    startBytes = Usage.allocatedBytes();
  }

  private void after(IterationResult result) throws Exception {
    bytes += Usage.allocatedBytes() - startBytes;
    operations += result.getMetadata().getAllOps();
    scores += result.getPrimaryResult().getScore();
    iterations++;
    if (mode != Mode.SingleShotTime && !isEnding()) {
      Map<String, Object> figures = figures();
      scores = bytes = operations = iterations = 0;
      reply(figures);
    }
  }

  private boolean isEnding() {
    return request == null || request[0].equals("finish");
  }

  private Map<String, Object> figures() throws Exception {
    Map<String, Object> usage = new Usage().since(start);
    Object stacks = profiler == null ? null : profiler.call();
    profiler = null;
    return Answer.object(
        "nanos", mode == Mode.Throughput ? iterations / scores : scores / iterations,
        "operations", operations,
        "bytes", startBytes < 0 ? null : bytes,
        "usage", usage,
        "stacks", stacks);
  }

  private void reply(Object answer) throws IOException {
    Answer.print(answer);
    String line = requests.readLine();
    request = line == null ? null : line.split(" ");
  }

  private static void set(IterationParams params, String name, Object value) throws Exception {
    Class<?> owner = IterationParams.class;
    while (!declares(owner, name)) {
      owner = owner.getSuperclass();
    }
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    field.set(params, value);
  }

  private static boolean declares(Class<?> type, String name) {
    for (Field field : type.getDeclaredFields()) {
      if (field.getName().equals(name)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Only JMH's worker is pinned. A JVM that starts on one processor chooses another collector. Linux
   * keeps the start of a thread's name, which is that of the benchmark.
   */
  private void pinWorker(String processor) throws InterruptedException {
    try {
      for (File task : new File("/proc/self/task").listFiles()) {
        String thread = Files.readAllLines(task.toPath().resolve("comm")).get(0);
        if (thread.startsWith(name.substring(0, Math.min(name.length(), NAME_KEPT)))) {
          new ProcessBuilder("taskset", "-cp", processor, task.getName()).start().waitFor();
        }
      }
    } catch (IOException unpinned) {
      // Its times are then noisier, and no less true.
    }
  }

  /** JMH wraps what the benchmark threw. */
  private static String trace(Throwable failure) {
    Throwable cause = failure.getCause() == null ? failure : failure.getCause();
    StringWriter text = new StringWriter();
    (cause.getSuppressed().length == 0 ? cause : cause.getSuppressed()[0])
        .printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  private static final class Discarding extends OutputStream {
    @Override
    public void write(int b) {}

    @Override
    public void write(byte[] bytes, int offset, int length) {}
  }
}
