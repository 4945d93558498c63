package dev.benchline.core.tool.llvm;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.pass.PassLog;
import dev.benchline.core.pass.PassTime;
import dev.benchline.core.pass.TraceSpan;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The trace of {@code clang -ftime-trace}. */
public final class ClangTimeTrace implements Format<PassLog> {
  private static final String SUMMARY = "Total ";
  private static final String BACK_END_PASS = "RunPass";

  @Override
  public boolean recognises(InputFile file) {
    return file.hasJsonKey(1, "traceEvents");
  }

  @Override
  public PassLog read(InputFile file) {
    List<TraceSpan> spans = TraceSpan.read(file);
    if (spans.stream().noneMatch(span -> span.name.startsWith(SUMMARY))) {
      throw new BenchlineException(
          file.path()
              + ": a trace with no passes of clang or XLA in it; \"benchline profile\" reads the traces of programs");
    }
    Map<String, PassTime> rows = new HashMap<>();
    double whole = 0;
    for (TraceSpan span : Iterables.filter(spans, one -> !one.name.startsWith(SUMMARY))) {
      rows.merge(
          name(span),
          PassTime.of(
              name(span),
              PassTime.Kind.PASS,
              1,
              (double) span.selfNanos,
              isInsideItself(span) ? 0 : (double) span.nanos),
          PassTime::plus);
      whole += (double) span.selfNanos;
    }
    boolean dropped = false;
    for (TraceSpan summary : Iterables.filter(spans, one -> one.name.startsWith(SUMMARY))) {
      String name = summary.name.substring(SUMMARY.length());
      PassTime seen = rows.getOrDefault(name, PassTime.of(name, PassTime.Kind.PASS, 0, 0, 0));
      long runs = requireNonNullElse(Longs.tryParse(summary.argument("count")), 0L);
      if (runs > seen.runs().orElseThrow()
          && !name.equals(BACK_END_PASS)
          && !name.equals("Source")) {
        rows.put(
            name,
            PassTime.of(
                name,
                PassTime.Kind.PASS,
                runs,
                seen.selfNanos(),
                Math.max(seen.totalNanos(), (double) summary.nanos)));
        dropped = true;
      }
    }
    return new PassLog(
        "clang",
        List.copyOf(rows.values()),
        whole,
        dropped
            ? List.of(
                "clang left short runs out of the trace, so their self time counts for their parents; add -ftime-trace-granularity=0")
            : List.of());
  }

  private static String name(TraceSpan span) {
    return span.name.equals(BACK_END_PASS) ? span.argument("detail") : span.name;
  }

  private static boolean isInsideItself(TraceSpan span) {
    for (TraceSpan outer = span.parent; outer != null; outer = outer.parent) {
      if (name(outer).equals(name(span))) {
        return true;
      }
    }
    return false;
  }
}
