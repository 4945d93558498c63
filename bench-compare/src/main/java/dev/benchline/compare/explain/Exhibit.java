package dev.benchline.compare.explain;

import com.google.common.base.Ascii;
import dev.benchline.compare.pass.TextDiff;
import dev.benchline.core.Internal;
import dev.benchline.core.graph.Diagram;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What backs a piece of evidence. It is stored with the result, so that no toolchain is needed to
 * see it.
 */
@Internal
public sealed interface Exhibit {
  String title();

  /** The first column has names, and the others have figures. */
  record Table(String title, List<String> columns, List<List<String>> rows) implements Exhibit {}

  /** The parts of two texts that differ, with a few lines around each. */
  record Diff(String title, List<List<TextDiff.Row>> hunks, boolean cut) implements Exhibit {
    private static final int MAX_ROWS = 200;
    private static final int MAX_LINE_LENGTH = 300;

    static Diff of(String title, TextDiff diff) {
      TextDiff.Excerpt excerpt = diff.excerpt(MAX_ROWS);
      return new Diff(
          title,
          excerpt.hunks().stream().map(hunk -> hunk.stream().map(Diff::clipped).toList()).toList(),
          excerpt.cut());
    }

    private static TextDiff.Row clipped(TextDiff.Row row) {
      return new TextDiff.Row(clipped(row.base()), clipped(row.head()), row.same());
    }

    private static @Nullable String clipped(@Nullable String line) {
      return line == null ? null : Ascii.truncate(line, MAX_LINE_LENGTH, "…");
    }
  }

  /** The same ops, as each build groups them. */
  record Drawing(String title, Diagram base, Diagram head) implements Exhibit {}

  /**
   * The calls of both sides as one tree. Each box comes after its caller, which is one level less
   * deep.
   */
  record Flame(String title, List<Box> boxes) implements Exhibit {
    /** The times are those of one call of the benchmark, with all that the function calls. */
    public record Box(int depth, String function, double baseNanos, double newNanos) {}
  }

  /** The lines of each side in which a function spends its time, with their neighbours. */
  record HotLines(String title, List<Line> base, List<Line> head) implements Exhibit {
    /** The time is that of one call of the benchmark. */
    public record Line(String file, int number, String text, double nanos) {}
  }
}
