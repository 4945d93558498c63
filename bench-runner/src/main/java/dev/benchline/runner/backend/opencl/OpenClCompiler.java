package dev.benchline.runner.backend.opencl;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.benchline.core.Hashes;
import dev.benchline.core.Program;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.BundledSources;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Compilation;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Imports;
import dev.benchline.runner.backend.Parameters;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.backend.cfamily.CFlags;
import dev.benchline.runner.backend.cfamily.EntryCode;
import dev.benchline.runner.backend.cfamily.EntryPoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** OpenCL kernels: the driver compiles them, and a generated host program launches them. */
public final class OpenClCompiler implements CompilerDriver {
  private static final Pattern COMPUTED_INCLUDE =
      Pattern.compile("(?m)^[ \\t]*#[ \\t]*include[ \\t]+\\w");
  private static final String LIBRARY =
      System.getProperty("os.name").startsWith("Mac") ? "-Wl,-framework,OpenCL" : "-lOpenCL";

  private final Variant variant;
  private final Tools tools;

  public OpenClCompiler(Variant variant, Tools tools) {
    this.variant = Parameters.asFlags("-D", variant);
    this.tools = tools;
  }

  /** A driver can be identified only by the versions that it reports. */
  @Override
  public Identity identify() throws BenchmarkFailure {
    List<String> facts = describe();
    return new Identity(
        facts.get(1) + ", driver " + facts.get(2),
        Hashes.of(facts, String.valueOf(host().getFileName())),
        variant.flags(),
        variant.variables(List.of("POCL_EXTRA_BUILD_FLAGS")));
  }

  /** The device's name, its OpenCL version and its driver's version. */
  private List<String> describe() throws BenchmarkFailure {
    try {
      return Splitter.on('\n')
          .splitToList(tools.ask(start(host().resolve("probe")).then(List.of("--describe"))));
    } catch (BenchmarkFailure e) {
      throw e.asPrinted(Outcome.Cause.TOOLCHAIN);
    }
  }

  /** A folder with the server's object file, and a server that has no entry points. */
  private Path host() throws BenchmarkFailure {
    Command cc = cCompiler();
    Tools.Maker build =
        folder -> {
          Files.writeString(
              folder.resolve("server.c"), "#define BENCHLINE_SERVER\n#include <benchline.h>\n");
          Files.writeString(
              folder.resolve("none.c"), EntryCode.of("none", List.of(), EntryCode.Target.OPENCL));
          try {
            tools.ask(cc.in(folder).then(List.of("-c", "server.c")));
            tools.ask(cc.in(folder).then(List.of("none.c", "server.o", "-o", "probe", LIBRARY)));
          } catch (BenchmarkFailure e) {
            throw e.within(
                "OpenCL's headers and library are needed (Debian: apt install ocl-icd-opencl-dev pocl-opencl-icd)");
          }
        };
    return tools.cached(
        Hashes.of(
            String.valueOf(BundledSources.headers(tools).getFileName()),
            tools.hash(Path.of(cc.words().get(0)))),
        build);
  }

  private Command cCompiler() throws BenchmarkFailure {
    Path cc =
        tools.require(
            variant.variable("CC").orElse("cc"),
            variant,
            "Install a C compiler (Debian: apt install gcc), or set CC");
    return Command.of(
        List.of(
            cc.toString(),
            "-O1",
            "-DBENCHLINE_OPENCL",
            "-isystem",
            BundledSources.headers(tools).toString()),
        variant.environment());
  }

  /** The device is chosen when compiling too, since a binary is for one device. */
  private Command start(Path server) {
    return Command.of(List.of(server.toString()), variant.environment())
        .then(variant.serverOptions());
  }

  @Override
  public Set<Path> sources(Program program) {
    return Imports.includes(
        program.file(),
        Stream.concat(Stream.of(""), CFlags.values(variant.flags(), "-I").stream())
            .map(program.folder()::resolve)
            .toList());
  }

  @Override
  public boolean isCacheable(Set<Path> sources) {
    return sources.stream().map(SourceText::read).noneMatch(COMPUTED_INCLUDE.asPredicate());
  }

  /** A driver takes its options as one text, in which only double quotes hold a word together. */
  private String buildOptions() {
    return variant.flags().stream()
        .map(
            flag ->
                CharMatcher.whitespace().matchesAnyOf(flag)
                    ? flag.replaceFirst("(?s)^(-I|-D\\w+=)?(.*)", "$1\"$2\"")
                    : flag)
        .collect(joining(" "));
  }

  @Override
  public void compile(Compilation compilation) throws BenchmarkFailure, IOException {
    Program program = compilation.program();
    String text = SourceText.read(program.file());
    Files.writeString(
        compilation.scratch().resolve("entries.c"),
        EntryCode.of(
            program.name(), EntryPoint.parseAll(program.name(), text), EntryCode.Target.OPENCL));
    Path kernel =
        Files.writeString(
            compilation.scratch().resolve("kernel.cl"),
            "#line 1 \"" + program.name() + "\"\n" + text);
    try {
      tools.ask(
          cCompiler()
              .in(compilation.scratch())
              .then(
                  List.of(
                      "entries.c",
                      host().resolve("server.o").toString(),
                      "-o",
                      compilation.artifact().toString(),
                      LIBRARY))
              .then(
                  CFlags.values(variant.flags(), "-D").stream()
                      .map(macro -> "-D" + macro)
                      .toList()));
    } catch (BenchmarkFailure e) {
      throw e.asPrinted(Outcome.Cause.COMPILE);
    }
    // A driver's own cache would hide the compile time, and may not notice an edited header.
    compilation.run(
        start(compilation.artifact())
            .in(program.folder())
            .under(
                List.of("env", "POCL_CACHE_DIR=" + compilation.scratch(), "CUDA_CACHE_DISABLE=1"))
            .then(
                List.of(
                    "--build", kernel.toString(), "-cl-kernel-arg-info -I . " + buildOptions())));
    compilation.record(
        Series.SIZE, Unit.BYTES, (double) Files.size(binary(compilation.artifact())));
  }

  private static Path binary(Path artifact) {
    return Path.of(artifact + ".bin");
  }

  @Override
  public Command server(Path artifact, Program program) {
    return Command.of(List.of(artifact.toString()), variant.environment());
  }

  @Override
  public Optional<Variant> reference() {
    List<String> kept =
        Parameters.withoutFlags(variant).flags().stream()
            .filter(flag -> !flag.matches("-cl-(?!std).*"))
            .toList();
    return Optional.of(
        variant.named("").withFlags(Lists.asList("-cl-opt-disable", kept.toArray(new String[0]))));
  }

  @Override
  public Optional<String> runtimeHash(Path artifact) throws BenchmarkFailure {
    return Optional.of(
        Hashes.of(
            tools.hash(binary(artifact)),
            variant.flags().stream().filter(flag -> flag.startsWith("-cl-nv")).toList(),
            describe()));
  }

  @Override
  public String device(Command server) throws BenchmarkFailure {
    return findDevice();
  }

  @Override
  public String findDevice() throws BenchmarkFailure {
    return describe().get(0);
  }

  @Override
  public boolean timesOnDevice() {
    return true;
  }
}
