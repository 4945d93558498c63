package dev.benchline.runner.backend.jax;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Hashes;
import dev.benchline.core.Program;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.file.InputPaths;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Compilation;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Imports;
import dev.benchline.runner.backend.Inspection;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.backend.python.OwnModules;
import dev.benchline.runner.backend.python.Python;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Python functions under JAX. XLA compiles them in the server, for each dataset's shapes, before
 * any timing.
 */
public final class JaxCompiler implements CompilerDriver {
  private static final String NO_JIT = "--no-jit";
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^[ \\t]*(?:from[ \\t]+([\\w.]+)[ \\t]+)?import[ \\t]+(\\([^)]*\\)|.*)");

  /** Finds the packages without importing them, which takes most of a second. */
  private static final String FIND_JAX =
      """
      from importlib import metadata, util
      from pathlib import Path
      print(f"JAX {metadata.version('jax')}, jaxlib {metadata.version('jaxlib')}")
      for package, files in (("jax", "*.py"), ("jaxlib", "*.so")):
          print(*sorted(Path(util.find_spec(package).origin).parent.rglob(files)), sep="\\n")
      """;

  private final String platform;
  private final Variant variant;
  private final Tools tools;
  private final Python python;

  /** {@code platform} is {@code cpu} or {@code gpu}. The variant's flags are XLA's. */
  public JaxCompiler(String platform, Variant variant, Tools tools) {
    this.platform = platform;
    // By default JAX takes most of a GPU's memory at once, which leaves none for the other side.
    Variant set =
        variant.withVariable(
            "XLA_PYTHON_CLIENT_PREALLOCATE",
            variant.variable("XLA_PYTHON_CLIENT_PREALLOCATE").orElse("false"));
    set = platform.equals("cpu") ? set.withVariable("JAX_PLATFORMS", "cpu") : set;
    String flags = XlaFlags.append(variant.variable("XLA_FLAGS").orElse(""), variant.flags());
    this.variant = flags.isEmpty() ? set : set.withVariable("XLA_FLAGS", flags);
    this.tools = tools;
    this.python = new Python(variant.compiler(), this.variant, tools);
  }

  @Override
  public Identity identify() throws BenchmarkFailure {
    List<String> lines = python.ask(FIND_JAX, "jax");
    if (platform.equals("gpu")) {
      findDevice();
    }
    List<String> hashes =
        lines.stream()
            .skip(1)
            .filter(line -> !line.isEmpty())
            .map(file -> tools.hash(Path.of(file)))
            .toList();
    return new Identity(
        lines.get(0),
        Hashes.of(hashes),
        variant.flags(),
        variant.variables(List.of("XLA_FLAGS", "JAX_ENABLE_X64", "JAX_DEFAULT_MATMUL_PRECISION")));
  }

  @Override
  public Set<Path> sources(Program program) {
    List<Path> roots = new ArrayList<>(List.of(program.folder()));
    roots.addAll(OwnModules.folders(program.root()));
    Splitter.on(':')
        .omitEmptyStrings()
        .split(variant.variable("PYTHONPATH").orElse(""))
        .forEach(folder -> roots.add(program.root().resolve(folder)));
    return Imports.closure(
        program.file(),
        (file, text) ->
            IMPORT.matcher(text).results().flatMap(found -> modules(found, file, roots)));
  }

  /** Each imported name may be a module or a package, and so may each step on the way to it. */
  private static Stream<Path> modules(MatchResult statement, Path file, List<Path> roots) {
    String from = Strings.nullToEmpty(statement.group(1));
    int dots = from.length() - CharMatcher.is('.').trimLeadingFrom(from).length();
    List<Path> candidates = new ArrayList<>();
    for (Path root : dots == 0 ? roots : List.of(file.resolve("../".repeat(dots)).normalize())) {
      for (MatchResult name :
          Pattern.compile("[\\w.]+").matcher(statement.group(2)).results().toList()) {
        Path module = root;
        for (String step : Splitter.on('.').omitEmptyStrings().split(from + "." + name.group())) {
          module = module.resolve(step);
          candidates.addAll(List.of(Path.of(module + ".py"), module.resolve("__init__.py")));
        }
      }
    }
    return candidates.stream();
  }

  @Override
  public void compile(Compilation compilation) throws IOException {
    Files.createFile(compilation.artifact());
  }

  @Override
  public Command server(Path artifact, Program program) throws BenchmarkFailure {
    return python.server("jax", platform, program.file());
  }

  @Override
  public void inspect(CompilerCapture.Part part, Inspection inspection)
      throws BenchmarkFailure, IOException {
    Map<String, String> variables = new HashMap<>(Map.of("JAX_ENABLE_COMPILATION_CACHE", "false"));
    if (part == CompilerCapture.Part.TIMINGS) {
      variables.putAll(
          Map.of("TF_CPP_MIN_LOG_LEVEL", "0", "TF_CPP_VMODULE", "hlo_pass_pipeline=1"));
      inspection.call(variables, inspection.log());
      return;
    }
    List<String> dump = new ArrayList<>(List.of("--xla_dump_to=" + inspection.scratch()));
    if (part == CompilerCapture.Part.IR) {
      dump.add("--xla_dump_hlo_pass_re=.+");
    }
    variables.put("XLA_FLAGS", XlaFlags.append(variant.variable("XLA_FLAGS").orElse(""), dump));
    inspection.call(variables, inspection.scratch().resolve("errors"));
    if (part == CompilerCapture.Part.CODE) {
      disassemble(inspection);
    }
    inspection.keep(
        switch (part) {
          case GRAPH -> ".*after_optimizations\\.txt";
          case CODE -> platform.equals("cpu") ? ".*ir-with-opt.*\\.ll" : ".*\\.ptx";
          default -> ".*(\\.after_.*|_optimizations)\\.txt|.*\\.debug_options";
        });
  }

  /** For a processor, XLA dumps object files and no assembly. */
  private void disassemble(Inspection inspection) throws BenchmarkFailure {
    Optional<Path> objdump = tools.find("objdump", variant);
    for (Path file : InputPaths.inFolder(inspection.scratch())) {
      if (objdump.isPresent() && MoreFiles.getFileExtension(file).equals("o")) {
        List<String> words =
            List.of(objdump.get().toString(), "-drs", "--no-show-raw-insn", file.toString());
        inspection.runKeepingOutput(
            Command.of(words, Map.of("LC_ALL", "C")),
            inspection.folder().resolve(MoreFiles.getNameWithoutExtension(file) + ".objdump"));
      }
    }
  }

  @Override
  public Optional<Variant> reference() {
    Variant plain =
        new Variant(
            "",
            "jax",
            variant.compiler(),
            List.of(),
            List.of(NO_JIT),
            Maps.filterKeys(variant.environment(), name -> !name.startsWith("XLA_")));
    return Optional.of(plain);
  }

  @Override
  public String device(Command server) throws BenchmarkFailure {
    return findDevice();
  }

  @Override
  @CanIgnoreReturnValue
  public String findDevice() throws BenchmarkFailure {
    return platform.equals("cpu")
        ? ""
        : python.describe(python.server("jax", platform, Path.of("")));
  }
}
