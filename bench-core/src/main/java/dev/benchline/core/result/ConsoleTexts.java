package dev.benchline.core.result;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.plugin.InputFile;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The text that tools print for people, which is rounded or incomplete, and how to get a file
 * instead.
 */
final class ConsoleTexts {
  private record Known(String tool, String sign, String advice) {}

  private static final ImmutableList<Known> KNOWN =
      ImmutableList.of(
          new Known(
              "Google Benchmark", "^Benchmark +Time +CPU +Iterations", "--benchmark_out=FILE"),
          new Known("hyperfine", "^Benchmark #?\\d+: .*\\R +\\S", "--export-json FILE"),
          new Known(
              "JMH", "^Benchmark .{0,500} Mode .{0,50} Units|^# JMH version", "-rf json -rff FILE"),
          new Known("pytest-benchmark", "^Name \\(time in ", "--benchmark-json=FILE"),
          new Known("Catch2", "^benchmark name +samples", "--reporter xml --out FILE"),
          new Known("nvbench", "^# Benchmark Results", "--json FILE"),
          new Known("pyperf", "Mean \\+- std dev: ", "--output FILE"),
          new Known("futhark bench", "μs \\((95% CI|RSD)", "--json FILE"),
          new Known("lit", "^-- Testing: \\d+ ", "-o FILE"),
          new Known(
              "asv",
              "^· (Discovering|Creating|Running \\d+)",
              "its usual options, and give its results folder"));

  private ConsoleTexts() {}

  static Optional<BenchlineException> errorAbout(InputFile file) {
    String text = file.beginning(1 << 16);
    return KNOWN.stream()
        .filter(known -> Pattern.compile(known.sign, Pattern.MULTILINE).matcher(text).find())
        .findFirst()
        .map(
            known ->
                new BenchlineException(
                    file.path()
                        + ": this is what "
                        + known.tool
                        + " prints for people; run it with "
                        + known.advice));
  }
}
