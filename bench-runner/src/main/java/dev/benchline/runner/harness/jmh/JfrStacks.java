package dev.benchline.runner.harness.jmh;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.JsonFields;
import dev.benchline.core.stack.Frame;
import dev.benchline.core.stack.Stacks;
import dev.benchline.runner.probe.Sources;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The stacks that {@code JfrSampler} has taken from Flight Recorder. */
final class JfrStacks {
  /** Without the second, compiled code is only seen at its safepoints. */
  static final ImmutableList<String> JVM_OPTIONS =
      ImmutableList.of(
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:+DebugNonSafepoints",
          "-XX:FlightRecorderOptions=stackdepth=1024");

  private JfrStacks() {}

  static Stacks of(List<JsonFields> stacks, JavaSources files, Sources sources) {
    Map<List<Frame>, Double> samples = new LinkedHashMap<>();
    for (JsonFields stack : stacks) {
      samples.merge(
          stack.objects("frames").stream().map(frame -> frame(frame, files, sources)).toList(),
          stack.number("samples"),
          Double::sum);
    }
    return new Stacks(samples);
  }

  private static Frame frame(JsonFields frame, JavaSources files, Sources sources) {
    String type = frame.text("class");
    String function = type.substring(type.lastIndexOf('.') + 1) + "." + frame.text("method");
    return files
        .fileOf(type)
        .map(
            file -> sources.frame(function, "", file.toString(), (int) frame.number("line"), false))
        .orElse(Frame.library(function));
  }
}
