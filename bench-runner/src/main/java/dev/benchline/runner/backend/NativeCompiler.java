package dev.benchline.runner.backend;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.benchline.core.Hashes;
import dev.benchline.core.Program;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds a C, C++ or CUDA source with the server of {@code benchline.h}. */
abstract class NativeCompiler implements CompilerDriver {
  /** A word of a make rule: spaces in it have a backslash. */
  private static final Pattern RULE_WORD = Pattern.compile("(?:\\\\[ #]|[^\\s\\\\])++");

  final Variant variant;
  final Tools tools;

  NativeCompiler(Variant variant, Tools tools) {
    this.variant = variant;
    this.tools = tools;
  }

  /** The compiler for this source, and any options that it always needs. */
  abstract Command compiler(Path program) throws BenchmarkFailure;

  /** The flags that are recorded: the defaults, and then the user's. */
  abstract List<String> flags();

  /** Turns options of gcc into those that reach it. */
  abstract List<String> forHostCompiler(List<String> options);

  abstract EntryCode.Target target();

  @Override
  public Set<Path> sources(Program program) throws BenchmarkFailure {
    String rules;
    try {
      rules =
          tools.ask(
              compiler(program.file())
                  .in(program.root())
                  .then(List.of("-M", "-w", "./" + program.name()))
                  .then(flags()));
    } catch (BenchmarkFailure e) {
      throw e.asPrinted(Outcome.Cause.COMPILE);
    }
    Stream<String> included =
        RULE_WORD
            .matcher(rules)
            .results()
            .map(word -> word.group().replaceAll("\\\\([ #])", "$1").replace("$$", "$"));
    return Stream.concat(included, flags().stream())
        .map(word -> program.root().resolve(word).normalize())
        .filter(Files::isRegularFile)
        .collect(toCollection(TreeSet::new));
  }

  @Override
  public void compile(Compilation compilation) throws BenchmarkFailure, IOException {
    Program program = compilation.program();
    Path entries = writeEntries(program, compilation.scratch());
    Path headers = Carried.headers(tools);
    // The executable must not depend on where the checkout and the store are.
    List<String> portable =
        Stream.of(program.root(), compilation.scratch(), headers)
            .map(folder -> "-ffile-prefix-map=" + folder + "=.")
            .toList();
    Command compiler =
        compiler(program.file())
            .in(program.root())
            .then(List.of("-isystem", headers.toString()))
            .then(forHostCompiler(portable));
    Path server = serverObject(compiler, program, headers);
    compilation.run(
        compiler
            .then(
                List.of(
                    entries.toString(), server.toString(), "-o", compilation.artifact().toString()))
            .then(flags())
            .then(forHostCompiler(List.of("-Wno-unknown-pragmas", "-iquote.")))
            .then(List.of("-lm")));
  }

  private Path writeEntries(Program program, Path folder) throws BenchmarkFailure, IOException {
    String code =
        EntryCode.of(
            program.name(),
            EntryPoint.parseAll(program.name(), SourceText.read(program.file())),
            target());
    return Files.writeString(folder.resolve("benchline_entries." + program.extension()), code);
  }

  /**
   * Compiles what {@link #compile} does, but with no server and no warnings. The caller says where
   * to stop.
   */
  final Command translation(Inspection inspection) throws BenchmarkFailure, IOException {
    Program program = inspection.program();
    boolean isBenchmark =
        Pattern.compile("#\\s*pragma\\s+benchline\\b")
            .matcher(SourceText.read(program.file()))
            .find();
    String source =
        isBenchmark
            ? writeEntries(program, inspection.scratch()).toString()
            : "./" + program.name();
    return compiler(program.file())
        .in(program.root())
        .then(List.of("-isystem", Carried.headers(tools).toString(), "-w", source))
        .then(flags())
        .then(forHostCompiler(List.of("-iquote.")));
  }

  /** Built apart, once for each set of flags, so that the compile time is the user's code's. */
  private Path serverObject(Command compiler, Program program, Path headers)
      throws BenchmarkFailure {
    List<String> options =
        flags().stream()
            .filter(
                flag ->
                    flag.matches("-(m|f|arch|gencode=|ccbin=|-target=|-sysroot=|stdlib=).*")
                        && !flag.matches("-flto.*|-fprofile.*"))
            .toList();
    Tools.Maker compile =
        folder -> {
          Path source =
              Files.writeString(
                  folder.resolve("server." + program.extension()),
                  "#define BENCHLINE_SERVER\n#include <benchline.h>\n");
          tools.ask(
              compiler
                  .in(folder)
                  .then(options)
                  .then(
                      List.of(
                          "-w",
                          "-O1",
                          "-c",
                          String.valueOf(source.getFileName()),
                          "-o",
                          "server.o")));
        };
    return tools
        .cached(Hashes.of(identify().hash(), program.extension(), options, headers), compile)
        .resolve("server.o");
  }

  @Override
  public Command server(Path artifact, Program program) {
    return Command.of(List.of(artifact.toString()), variant.environment());
  }

  @Override
  public Optional<String> runtimeHash(Path artifact) {
    return NativeCode.librariesHash(artifact, variant, tools);
  }

  /** Keeps what the source needs to compile, and drops what steers the optimiser. */
  final Variant unoptimised(List<String> flags) {
    List<String> kept =
        variant.flags().stream()
            .filter(
                flag ->
                    !flag.matches(
                        "-O.*|-f(?!openmp|wrapv|no-strict-aliasing|permissive).*|--?use_fast_math"))
            .toList();
    return Variant.PLAIN
        .withBackend(variant.backend())
        .withCompiler(variant.compiler())
        .withFlags(ImmutableList.copyOf(Iterables.concat(kept, flags)));
  }
}
