package dev.benchline.core.tool.xla;

import static java.util.stream.Collectors.toSet;

import dev.benchline.core.file.TextLines;
import dev.benchline.core.pass.PassLog;
import dev.benchline.core.pass.PassTime;
import dev.benchline.core.pass.TraceSpan;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A trace of JAX's profiler that covers a compile. The children of a pipeline's span are passes.
 */
public final class XlaTimeTrace implements Format<PassLog> {
  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(1, "traceEvents")
        && TextLines.any(
            file, line -> line.contains("hlo_pass_pipeline") || line.contains("HLO passes"));
  }

  @Override
  public PassLog read(InputFile file) {
    List<TraceSpan> spans = TraceSpan.read(file);
    Set<TraceSpan> nestedPipelines =
        spans.stream()
            .filter(XlaTimeTrace::isPipeline)
            .flatMap(span -> Stream.ofNullable(span.parent))
            .collect(toSet());
    List<PassTime> rows =
        spans.stream()
            .filter(span -> span.parent != null && isPipeline(span.parent))
            .filter(
                span ->
                    !isPipeline(span)
                        && !nestedPipelines.contains(span)
                        && !span.name.equals("RunInvariantCheckers"))
            .map(
                span ->
                    PassTime.of(
                        span.name, PassTime.Kind.PASS, 1, (double) span.nanos, (double) span.nanos))
            .toList();
    return new PassLog(
        "XLA", rows, rows.stream().mapToDouble(PassTime::selfNanos).sum(), List.of());
  }

  private static boolean isPipeline(TraceSpan span) {
    return span.name.endsWith(" (" + span.argument("module") + ")");
  }
}
