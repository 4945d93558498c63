package dev.benchline.runner.harness.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchline.core.JsonFields;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.core.tool.jmh.JmhResults;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.BundledSources;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.EarlyExit;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.JsonAnswer;
import dev.benchline.runner.harness.OwnCommand;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** One class path of benchmarks, beside which Benchline's own classes have been compiled. */
final class JmhProgram {
  private static final String PACKAGE = "dev.benchline.jmh.";
  private static final String ANSWER = "benchline ";

  private final ClassPath classPath;
  private final Jdk jdk;
  private final HarnessSide side;
  private final Path folder;
  private final JavaSources sources;

  JmhProgram(ClassPath classPath, Jdk jdk, Path folder) {
    this.classPath = classPath;
    this.jdk = jdk;
    this.side = jdk.side();
    this.folder = folder;
    this.sources = new JavaSources(side.folder());
  }

  /** Asks JMH for its list. */
  List<JmhBenchmark> benchmarks() throws BenchmarkFailure {
    side.build(compiling("Answer", "Usage", "JmhList", "JmhFork"));
    Command lister =
        java(jdk.java().toString(), side.variant().flags(), classPath.with(folder))
            .then(List.of(PACKAGE + "JmhList", folder.toString()))
            .then(side.variant().serverOptions());
    JsonFields list = answerIn(side.ask(lister).lines().toList());
    side.usedVersion(list.text("version"));
    List<JmhBenchmark> benchmarks = new ArrayList<>();
    for (JsonFields entry : list.objects("benchmarks")) {
      if (!entry.has("params")) {
        side.warn(
            entry.text("name")
                + " is left out: a parameter of it has no value. Pass one on to JMH: -p=-pNAME=VALUE");
        continue;
      }
      Command fork =
          java(entry.text("jvm"), entry.texts("jvmArgs"), classPath.with(folder))
              .then(List.of(PACKAGE + "JmhFork", entry.text("name"), entry.text("mode")))
              .then(List.of(Integer.toString(entry.integer("combination"))))
              .then(side.variant().serverOptions());
      benchmarks.add(
          new JmhBenchmark(
              this,
              new JmhBenchmark.Case(
                  entry.text("name"),
                  entry.text("mode"),
                  entry.textMap("params"),
                  entry.integer("threads")),
              fork,
              new JmhBenchmark.Chosen(
                  list.has("warmUps")
                      ? OptionalInt.of(list.integer("warmUps"))
                      : OptionalInt.empty(),
                  list.has("iterationMillis")
                      ? OptionalInt.of(list.integer("iterationMillis"))
                      : OptionalInt.empty())));
    }
    return benchmarks;
  }

  /** The command that compiles some of this package's resources. */
  Command compiling(String... classes) throws BenchmarkFailure {
    Path javac =
        side.tools()
            .require(
                jdk.tool("javac").toString(),
                side.variant(),
                "JMH's benchmarks need a whole JDK (Debian: apt install default-jdk-headless)");
    List<String> words =
        new ArrayList<>(
            List.of(
                javac.toString(),
                "-J-XX:TieredStopAtLevel=1",
                "-proc:none",
                "-implicit:none",
                "-nowarn",
                "-sourcepath",
                "",
                "-d",
                folder.toString()));
    words.addAll(classPath.with(folder).options());
    for (String name : classes) {
      Path file = folder.resolve(name + ".java");
      byte[] text = BundledSources.text(JmhProgram.class, name + ".java").getBytes(UTF_8);
      AtomicFiles.write(file, out -> out.write(text));
      words.add(file.toString());
    }
    return jdk.command(words);
  }

  private Command java(String jvm, List<String> options, ClassPath classes)
      throws BenchmarkFailure {
    return jdk.command(List.of(jvm))
        .then(options)
        .then(classes.options())
        .in(classPath.folder())
        .with(Map.of("PWD", classPath.folder().toString()));
  }

  /** JMH's own main class. With no filter it is one command for all the benchmarks. */
  OwnCommand ownCommand(List<String> selection, Path results) throws BenchmarkFailure {
    boolean isWhole = side.filter().isEmpty();
    Path json = isWhole ? results.resolveSibling(folder.getFileName() + ".json") : results;
    return new OwnCommand(
        "",
        java(jdk.java().toString(), side.variant().flags(), classPath)
            .then(List.of(ClassPath.MAIN, "-rf", "json", "-rff", json.toString()))
            .then(isWhole ? List.of() : selection)
            .then(side.variant().serverOptions()),
        List.of(OwnCommand.Output.written(JmhResults.NAME, json)));
  }

  JavaSources sources() {
    return sources;
  }

  /** The answer among all that a JVM printed. */
  static JsonFields answerIn(List<String> lines) throws BenchmarkFailure {
    String line =
        lines.stream()
            .filter(one -> one.startsWith(ANSWER))
            .findFirst()
            .orElseThrow(() -> EarlyExit.before("JMH had answered"));
    return JsonAnswer.of(line.substring(ANSWER.length()), "JMH");
  }
}
