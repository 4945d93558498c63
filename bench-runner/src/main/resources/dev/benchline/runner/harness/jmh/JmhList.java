package dev.benchline.jmh;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.CompilerHints;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Utils;

/**
 * Lists each benchmark with each of its modes and parameters, and the JVM that JMH would fork for
 * it. It is compiled against the project's own JMH, so it keeps to Java 8.
 *
 * <p>Usage: {@code JmhList FOLDER [JMH's options]}. The compiler hints are kept in the folder.
 */
public final class JmhList {
  private static final String HINTS = "-XX:CompileCommandFile=";
  private static final List<String> NONE = Collections.emptyList();
  private static final Map<List<String>, List<String>> hinted = new HashMap<>();

  public static void main(String[] arguments) throws Exception {
    Path folder = Paths.get(arguments[0]);
    Options options = new CommandLineOptions(Arrays.copyOfRange(arguments, 1, arguments.length));
    List<Object> benchmarks = new ArrayList<>();
    for (BenchmarkListEntry entry : find(options.getIncludes(), options.getExcludes())) {
      List<String> jvmArgs = withHints(jvmArgs(entry, options), folder);
      List<Map<String, String>> combinations = combinations(entry, options);
      for (Mode mode : modes(entry, options)) {
        for (int i = 0; i < Math.max(1, combinations.size()); i++) {
          benchmarks.add(
              Answer.object(
                  "name", entry.getUsername(),
                  "mode", mode.shortLabel(),
                  "combination", i,
                  "params", combinations.isEmpty() ? null : combinations.get(i),
                  "threads", threads(entry, options),
                  "jvm", options.getJvm().orElse(entry.getJvm().orElse(Utils.getCurrentJvm())),
                  "jvmArgs", jvmArgs));
        }
      }
    }
    Answer.print(
        Answer.object(
            "benchmarks", benchmarks,
            "version",
                System.getProperty("java.vm.name") + " " + System.getProperty("java.vm.version"),
            "warmUps", options.getWarmupIterations().orElse(null),
            "iterationMillis",
                options.getMeasurementTime().hasValue()
                    ? options.getMeasurementTime().get().convertTo(TimeUnit.MILLISECONDS)
                    : null));
  }

  static Set<BenchmarkListEntry> find(List<String> includes, List<String> excludes) {
    return BenchmarkList.defaultList()
        .find(
            OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT),
            includes.isEmpty() ? Collections.singletonList(".*") : includes,
            excludes);
  }

  private static Collection<Mode> modes(BenchmarkListEntry entry, Options options) {
    Collection<Mode> modes =
        options.getBenchModes().isEmpty() ? EnumSet.of(entry.getMode()) : options.getBenchModes();
    return modes.contains(Mode.All) ? EnumSet.complementOf(EnumSet.of(Mode.All)) : modes;
  }

  /** Empty if a parameter has no value. */
  static List<Map<String, String>> combinations(BenchmarkListEntry entry, Options options) {
    List<Map<String, String>> all = Collections.singletonList(new TreeMap<>());
    Map<String, String[]> declared = entry.getParams().orElse(Collections.emptyMap());
    for (String name : declared.keySet()) {
      List<Map<String, String>> longer = new ArrayList<>();
      for (Map<String, String> start : all) {
        for (String value : options.getParameter(name).orElse(Arrays.asList(declared.get(name)))) {
          longer.add(new TreeMap<>(start));
          longer.get(longer.size() - 1).put(name, value);
        }
      }
      all = longer;
    }
    return all;
  }

  private static int threads(BenchmarkListEntry entry, Options options) {
    int asked = options.getThreads().orElse(entry.getThreads().orElse(1));
    int processors = Runtime.getRuntime().availableProcessors();
    int threads = asked > 0 ? asked : asked == Threads.MAX ? processors : (processors + 1) / 2;
    return Utils.roundUp(
        threads, Utils.sum(options.getThreadGroups().orElse(entry.getThreadGroups())));
  }

  /** This JVM's own options are the side's flags. They come last, so that they win. */
  private static List<String> jvmArgs(BenchmarkListEntry entry, Options options) {
    List<String> all = new ArrayList<>();
    all.addAll(options.getJvmArgsPrepend().orElse(entry.getJvmArgsPrepend().orElse(NONE)));
    all.addAll(options.getJvmArgs().orElse(entry.getJvmArgs().orElse(NONE)));
    all.addAll(options.getJvmArgsAppend().orElse(entry.getJvmArgsAppend().orElse(NONE)));
    all.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    return all;
  }

  /** JMH deletes its file of hints when this JVM ends. */
  private static List<String> withHints(List<String> plain, Path folder) throws IOException {
    if (!hinted.containsKey(plain)) {
      List<String> all = new ArrayList<>(plain);
      CompilerHints.addCompilerHints(all);
      for (int i = 0; i < all.size(); i++) {
        if (all.get(i).startsWith(HINTS)) {
          Path kept = Files.createTempFile(folder, "hints", "");
          Files.write(kept, Files.readAllBytes(Paths.get(all.get(i).substring(HINTS.length()))));
          all.set(i, HINTS + kept);
        }
      }
      hinted.put(plain, all);
    }
    return hinted.get(plain);
  }
}
