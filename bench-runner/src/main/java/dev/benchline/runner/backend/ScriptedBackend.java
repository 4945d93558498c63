package dev.benchline.runner.backend;

import com.google.common.base.Splitter;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Glob;
import dev.benchline.core.Hashes;
import dev.benchline.core.Program;
import dev.benchline.runner.BenchmarkFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A backend that is two shell commands. Both get {@code BENCHLINE_SOURCE}, {@code
 * BENCHLINE_ARTIFACT} and {@code BENCHLINE_COMPILER}; flags and server options are their arguments.
 *
 * @param compile writes the artifact, in the source's folder; empty if the source runs as it is
 * @param server starts a server that speaks the protocol
 * @param version prints what identifies the toolchain; may be empty
 * @param depends the other files that a build reads, from the source's folder
 * @param reference the backend that makes {@code auto output}; empty if there is none
 */
public record ScriptedBackend(
    Set<String> extensions,
    String commentMarker,
    String compile,
    String server,
    String version,
    List<Glob> depends,
    String reference)
    implements Backend {

  @Override
  public CompilerDriver compiler(Variant variant, Tools tools) {
    return new Driver(this, variant, tools);
  }

  private record Driver(ScriptedBackend backend, Variant variant, Tools tools)
      implements CompilerDriver {
    /**
     * Any word of the commands that names a program or a file by itself counts as part of the
     * toolchain.
     */
    @Override
    public Identity identify() throws BenchmarkFailure {
      String version =
          backend.version.isEmpty() ? "" : tools.ask(shell(backend.version, Map.of())).strip();
      List<String> programs = programs().stream().map(tools::hash).toList();
      return new Identity(
          version.lines().findFirst().orElse(""),
          Hashes.of(backend.compile, version, programs),
          variant.flags(),
          Map.of());
    }

    @Override
    public Set<Path> sources(Program program) {
      Set<Path> sources = new TreeSet<>(Set.of(program.file()));
      try (Stream<Path> files =
          backend.depends.isEmpty() ? Stream.empty() : Files.walk(program.folder())) {
        files
            .filter(
                file ->
                    backend.depends.stream()
                        .anyMatch(
                            glob -> glob.matches(program.folder().relativize(file).toString())))
            .filter(Files::isRegularFile)
            .forEach(sources::add);
      } catch (IOException e) {
        throw BenchlineException.about(program.folder(), e);
      }
      return sources;
    }

    /** Only {@code depends} says what a build reads, and nothing says what a script starts. */
    @Override
    public boolean isCacheable(Set<Path> sources) {
      return backend.compile.isEmpty()
          || (!backend.depends.isEmpty() && programs().stream().noneMatch(NativeCode::isWrapper));
    }

    private List<Path> programs() {
      return Splitter.onPattern("[\\s;&|<>'\"]+")
          .splitToStream(backend.compile + " " + backend.server + " " + variant.compiler())
          .flatMap(word -> tools.find(word, variant).stream())
          .toList();
    }

    @Override
    public void compile(Compilation compilation) throws BenchmarkFailure, IOException {
      if (backend.compile.isEmpty()) {
        Files.copy(compilation.program().file(), compilation.artifact());
      } else {
        compilation.run(
            shell(backend.compile, paths(compilation.artifact(), compilation.program()))
                .in(compilation.program().folder())
                .then(variant.flags()));
      }
    }

    @Override
    public Command server(Path artifact, Program program) {
      return shell(backend.server, paths(artifact, program)).in(program.folder());
    }

    @Override
    public Optional<Variant> reference() {
      return backend.reference.isEmpty()
          ? Optional.empty()
          : Optional.of(Variant.PLAIN.withBackend(backend.reference));
    }

    private static Map<String, String> paths(Path artifact, Program program) {
      return Map.of(
          "BENCHLINE_SOURCE",
          program.file().toString(),
          "BENCHLINE_ARTIFACT",
          artifact.toString(),
          "BENCHLINE_ROOT",
          program.root().toString());
    }

    private Command shell(String script, Map<String, String> paths) {
      return Command.shell(script, variant.environment())
          .with(paths)
          .with(Parameters.asVariable(variant))
          .with(Map.of("BENCHLINE_COMPILER", variant.compiler()));
    }
  }
}
