package dev.benchline.core.tool.go;

import dev.benchline.core.result.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What {@code go test} printed about a package that panicked, ran out of time or did not build. */
final class GoFailure {
  private static final int MAX_LINES = 200;
  private static final Pattern FATAL =
      Pattern.compile("panic: |fatal error: |SIG[A-Z]+: |\\*\\*\\* Test killed|signal: ");
  private static final Pattern OTHER = Pattern.compile("# |--- FAIL: |exit status |FAIL\\s");
  private static final Pattern FRAME = Pattern.compile("\\.(Benchmark\\w*+)[(.]");
  private final List<String> lines = new ArrayList<>();

  void take(String line) {
    if ((!lines.isEmpty() || FATAL.matcher(line).lookingAt() || OTHER.matcher(line).lookingAt())
        && !line.isBlank()
        && !line.startsWith("Benchmark")
        && lines.size() < MAX_LINES) {
      lines.add(line.strip());
    }
  }

  boolean isFatal() {
    return lines.stream().anyMatch(line -> FATAL.matcher(line).lookingAt());
  }

  /** The benchmark on the stack of a panic. */
  Optional<String> benchmark() {
    return FRAME
        .matcher(String.join("\n", lines))
        .results()
        .map(frame -> frame.group(1))
        .findFirst();
  }

  List<String> lines() {
    return lines;
  }

  void clear() {
    lines.clear();
  }

  static Outcome.Cause cause(String log) {
    if (log.contains("test timed out") || log.contains("*** Test killed")) {
      return Outcome.Cause.TIMEOUT;
    }
    return log.contains("[build failed]") || log.contains("[setup failed]")
        ? Outcome.Cause.COMPILE
        : Outcome.Cause.ERROR;
  }
}
