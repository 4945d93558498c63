package dev.benchline.runner.harness.jmh;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.xml.XmlEscapers;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.ShellWords;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.SourceSearch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Has Maven build the modules that hold benchmarks, and tell their class paths. */
record Maven(HarnessSide side, Jdk jdk) {
  private static final int ASKS_FOR_PROCESSORS = 23;
  private static final String VERSIONS = "META-INF/versions";
  private static final String DEPENDENCIES = "target/benchline-dependencies.txt";

  /** Without "clean", a class would keep a constant that has changed in another module. */
  private static final ImmutableList<String> GOALS =
      ImmutableList.of(
          "clean",
          "package",
          "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath");

  private static final ImmutableList<String> OPTIONS =
      ImmutableList.of(
          "--batch-mode",
          "--quiet",
          "-DskipTests",
          "-Dmaven.javadoc.skip",
          // Since JDK 23, javac runs JMH's annotation processor only if it is asked to.
          "-Dmaven.compiler.proc=full",
          "-Dmdep.outputFile=" + DEPENDENCIES);

  List<ClassPath> build(List<Path> modules) throws BenchmarkFailure {
    Reactor reactor = Reactor.of(side.folder(), modules);
    Path top = reactor.tops().size() == 1 ? reactor.tops().get(0) : aggregator(reactor.tops());
    List<String> words = new ArrayList<>(List.of(jdk.buildTool("mvnw", "mvn", "maven")));
    words.addAll(OPTIONS);
    words.addAll(List.of("--file", top.resolve(Pom.FILE_NAME).toString(), "--also-make"));
    words.add("--projects");
    words.add(modules.stream().map(one -> "./" + top.relativize(one)).collect(joining(",")));
    reactor.profiles().forEach(profile -> words.add("-P" + profile.id()));
    if (reactor.profiles().stream().anyMatch(Pom.Profile::executes)) {
      words.add("-Dexec.skip");
    }
    // Maven reads this variable itself only from 3.9 on.
    words.addAll(ShellWords.split(side.variant().variable("MAVEN_ARGS").orElse("")));
    Command maven = jdk.command(words).then(GOALS).with(Map.of("MAVEN_ARGS", ""));
    run(maven);
    if (modules.stream().map(this::classPath).anyMatch(Optional::isEmpty)
        && jdk.release() >= ASKS_FOR_PROCESSORS) {
      // An older compiler plug-in has no property for it, but can start javac as a process.
      run(
          maven
              .then(List.of("-Dmaven.compiler.fork"))
              .with(Map.of("JDK_JAVAC_OPTIONS", "-proc:full")));
    }

    List<ClassPath> built = new ArrayList<>();
    List<String> unlisted = new ArrayList<>();
    for (Path module : modules) {
      requireOwnCode(module);
      classPath(module).ifPresentOrElse(built::add, () -> unlisted.add(nameOf(module)));
    }
    String problem =
        "the benchmarks of %s are left out: the build wrote no %s. It needs jmh-generator-annprocess, and a profile that compiles them can be named in MAVEN_ARGS"
            .formatted(String.join(", ", unlisted), ClassPath.BENCHMARK_LIST);
    if (built.isEmpty()) {
      throw new BenchmarkFailure(Outcome.Cause.COMPILE, problem);
    } else if (!unlisted.isEmpty()) {
      side.warn(problem);
    }
    return built;
  }

  private String nameOf(Path module) {
    return side.folder().relativize(module.resolve(Pom.FILE_NAME)).toString();
  }

  private void run(Command maven) throws BenchmarkFailure {
    try {
      side.build(maven);
    } catch (BenchmarkFailure e) {
      throw new BenchmarkFailure(
          e.outcome().cause(),
          e.outcome().message().strip()
              + "\nIf the benchmarks are built in another way, give that as \"generate\" in benchline.toml, and name their jar in "
              + JmhHarness.JAR_VARIABLE);
    }
  }

  /** A project of benchmarks that is built alone would take the library from a repository. */
  private Path aggregator(List<Path> tops) {
    Path folder = side.folder().resolve(".benchline-reactor");
    String modules =
        tops.stream()
            .map(top -> XmlEscapers.xmlContentEscaper().escape(folder.relativize(top) + "/"))
            .collect(joining("</module><module>", "<module>", "</module>"));
    try {
      Files.writeString(
          Files.createDirectories(folder).resolve(Pom.FILE_NAME),
          """
          <project><modelVersion>4.0.0</modelVersion>
          <groupId>benchline</groupId><artifactId>reactor</artifactId><version>0</version>
          <packaging>pom</packaging><modules>%s</modules></project>
          """
              .formatted(modules));
    } catch (IOException e) {
      throw BenchlineException.about(folder, e);
    }
    return folder;
  }

  /** The jar that the project's users would run comes first. */
  private Optional<ClassPath> classPath(Path module) {
    Path target = module.resolve("target");
    List<Path> jars =
        InputPaths.namesIn(target)
            .map(target::resolve)
            .filter(file -> file.toString().endsWith(".jar"))
            .toList();
    Path tests = target.resolve("test-classes");
    Optional<Path> whole =
        jars.stream()
            .filter(ClassPath::hasBenchmarks)
            .filter(ClassPath::isSelfContained)
            .findFirst();
    if (whole.isPresent() && !ClassPath.hasBenchmarks(tests)) {
      return Optional.of(new ClassPath(module, List.of(whole.get())));
    }
    // Only in a jar do the classes for a later Java take effect.
    Path classes =
        jars.stream()
            .filter(unused -> ClassPath.holds(target.resolve("classes"), VERSIONS))
            .filter(jar -> ClassPath.holds(jar, VERSIONS))
            .filter(jar -> !jar.toString().endsWith("-sources.jar"))
            .findFirst()
            .orElse(target.resolve("classes"));
    return Stream.of(tests, classes).anyMatch(ClassPath::hasBenchmarks)
        ? Optional.of(
            new ClassPath(
                module, Stream.concat(Stream.of(tests, classes), dependencies(module)).toList()))
        : Optional.empty();
  }

  private Stream<Path> dependencies(Path module) {
    Path file = module.resolve(DEPENDENCIES);
    return Splitter.on(':')
        .omitEmptyStrings()
        .splitToStream(Files.exists(file) ? SourceText.read(file).strip() : "")
        .map(Path::of);
  }

  /** Both sides would time the same published jar, and every change would seem harmless. */
  private void requireOwnCode(Path module) throws BenchmarkFailure {
    List<Path> used = dependencies(module).toList();
    Set<Path> artifacts =
        SourceSearch.files(side.folder())
            .filter(file -> file.endsWith(Pom.FILE_NAME))
            .flatMap(file -> Pom.in(file.resolveSibling("")).stream())
            .map(Pom::inRepository)
            .collect(Collectors.toSet());
    for (Path jar : used) {
      Path artifact = jar.resolve("../..").normalize();
      if (artifacts.stream().anyMatch(artifact::endsWith)) {
        throw new BenchmarkFailure(
            Outcome.Cause.COMPILE,
            "%s takes %s from a repository, so the project's own code would not be measured. Let it depend on the project's version, as with a -D option in MAVEN_ARGS"
                .formatted(nameOf(module), jar.getFileName()));
      }
    }
  }
}
