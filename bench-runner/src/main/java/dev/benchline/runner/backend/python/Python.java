package dev.benchline.runner.backend.python;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Hashes;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.BundledSources;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** The interpreter in which JAX, PyTorch or IREE is installed. */
public record Python(String named, Variant variant, Tools tools) {
  /** Unless one is named: {@code BENCHLINE_PYTHON}, else the {@code python3} on {@code PATH}. */
  Command command() throws BenchmarkFailure {
    String name = named.isEmpty() ? variant.variable("BENCHLINE_PYTHON").orElse("python3") : named;
    Path python =
        tools.require(
            name,
            variant,
            "Install Python 3.10 or later (Debian: apt install python3), or name it with --compiler");
    // Without -B, importing a benchmark would write beside it.
    return Command.of(List.of(python.toString(), "-B"), variant.environment());
  }

  /** Runs a few lines of Python that need {@code packages}, and gives the lines that they print. */
  @CanIgnoreReturnValue
  public List<String> ask(String code, String packages) throws BenchmarkFailure {
    Command python = command();
    try {
      return tools.ask(python.then(List.of("-c", code))).lines().toList();
    } catch (BenchmarkFailure e) {
      String last = e.outcome().message().lines().reduce("", (earlier, later) -> later);
      throw new BenchmarkFailure(
          Outcome.Cause.TOOLCHAIN,
          python.words().get(0)
              + " cannot load "
              + packages
              + " ("
              + last
              + "). Run: python3 -m pip install "
              + packages
              + "; or name another Python with --compiler or BENCHLINE_PYTHON");
    }
  }

  /** The servers of one command share what the first has compiled. */
  public Command server(String runtime, String device, Path file) throws BenchmarkFailure {
    return command()
        .then(
            List.of(
                BundledSources.pythonFolder(tools).resolve("benchline_server.py").toString(),
                runtime,
                device,
                file.toString()))
        .with(
            Map.of(
                "BENCHLINE_OWN",
                tools.forThisJob(UUID.randomUUID().toString()).toString(),
                "BENCHLINE_SHARED",
                tools.forThisJob("arguments").toString()));
  }

  /**
   * The version and the hash of some packages, which are found without being imported, since that
   * takes seconds. {@code files} has a pattern for each.
   *
   * @param oldest the oldest version of the first package that works
   */
  public CompilerDriver.Identity identify(
      String title, String oldest, Map<String, String> files, List<String> variables)
      throws BenchmarkFailure {
    String code =
        BundledSources.text(Python.class, "identify.py")
            + "\nmain(\""
            + title
            + "\", "
            + files.entrySet().stream()
                .map(one -> one.getKey() + "=\"" + one.getValue() + "\"")
                .collect(joining(", "))
            + ")";
    List<String> lines = ask(code, files.keySet().iterator().next());
    if (Arrays.compare(versionNumbers(lines.get(0)), versionNumbers(oldest)) < 0) {
      throw new BenchmarkFailure(
          Outcome.Cause.TOOLCHAIN,
          "%s has %s, but %s %s or later is needed. Upgrade it, or name another Python with --compiler or BENCHLINE_PYTHON"
              .formatted(command().words().get(0), lines.get(0), title, oldest));
    }
    List<String> hashes =
        lines.stream()
            .skip(1)
            .filter(line -> !line.isEmpty())
            .map(line -> line.startsWith("/") ? tools.hash(Path.of(line)) : line)
            .toList();
    return new CompilerDriver.Identity(
        lines.get(0), Hashes.of(hashes), variant.flags(), variant.variables(variables));
  }

  /** Those of the first version in a text, such as 2, 6 and 0 of "PyTorch 2.6.0a0+cpu". */
  private static int[] versionNumbers(String text) {
    return Pattern.compile("\\d{1,9}(\\.\\d{1,9})*")
        .matcher(text)
        .results()
        .limit(1)
        .flatMap(version -> Splitter.on('.').splitToStream(version.group()))
        .mapToInt(Integer::parseInt)
        .toArray();
  }

  /** The name of the device that a server would use. */
  public String describe(Command server) throws BenchmarkFailure {
    try {
      return tools.ask(server.then(List.of("--describe"))).strip();
    } catch (BenchmarkFailure e) {
      throw e.asPrinted(Outcome.Cause.TOOLCHAIN);
    }
  }
}
