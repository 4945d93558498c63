package dev.benchline.runner.harness.jmh;

import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.Interpreters;
import dev.benchline.runner.source.SideFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JDK that builds and runs a side: its compiler, else {@code JAVA_HOME}, else that on PATH. */
record Jdk(Path java, HarnessSide side) {
  static Jdk of(HarnessSide side) throws BenchmarkFailure {
    Variant variant = side.variant();
    String named =
        !variant.compiler().isEmpty()
            ? variant.compiler()
            : variant.variable("JAVA_HOME").filter(home -> !home.isEmpty()).orElse("java");
    boolean isHome = named.contains("/") && Files.isDirectory(variant.inherited().locate(named));
    return new Jdk(
        side.tools()
            .require(
                isHome ? named + "/bin/java" : named,
                variant,
                "Install a JDK (Debian: apt install default-jdk-headless), or name it with --compiler"),
        side);
  }

  Path tool(String name) {
    return SideFiles.realPath(java).resolveSibling(name);
  }

  /** Such as 17; 1 for Java 8. */
  int release() throws BenchmarkFailure {
    Matcher number =
        Pattern.compile("javac (\\d{1,4})")
            .matcher(side.tools().observe(command(List.of(tool("javac").toString(), "-version"))));
    return number.find() ? Integer.parseInt(number.group(1)) : 0;
  }

  /** Runs a tool with this JDK. */
  Command command(List<String> words) throws BenchmarkFailure {
    Command command = Interpreters.command(side, words);
    return side.variant().compiler().isEmpty()
        ? command
        : command.with(Map.of("JAVA_HOME", tool("..").normalize().toString()));
  }

  /** The project's own wrapper if it has one, and else the tool on PATH. */
  String buildTool(String wrapper, String tool, String debianPackage) throws BenchmarkFailure {
    return Files.isExecutable(side.folder().resolve(wrapper))
        ? "./" + wrapper
        : side.tools()
            .require(tool, side.variant(), "Install it (Debian: apt install " + debianPackage + ")")
            .toString();
  }
}
