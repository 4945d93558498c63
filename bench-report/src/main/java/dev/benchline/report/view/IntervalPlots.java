package dev.benchline.report.view;

import com.google.common.primitives.Doubles;
import dev.benchline.compare.verdict.Change;
import dev.benchline.compare.verdict.ChangeWords;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.report.Plot;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/** Draws ratios with their intervals on one logarithmic axis, with no change in the middle. */
final class IntervalPlots {
  private static final int HALF_WIDTH = 10;

  private final double reach;
  private final boolean isCut;

  /** One huge change would flatten the rest, so the axis ends at a doubling. */
  IntervalPlots(List<Comparison> rows) {
    double widest =
        rows.stream()
            .map(Comparison::change)
            .filter(Change::hasInterval)
            .mapToDouble(
                change ->
                    Math.max(Math.abs(Math.log(change.low())), Math.abs(Math.log(change.high()))))
            .max()
            .orElse(0);
    reach =
        DoubleStream.of(1.02, 1.05, 1.1, 1.25, 1.5)
            .map(Math::log)
            .filter(end -> end >= widest)
            .findFirst()
            .orElse(Math.log(2));
    isCut = widest > reach;
  }

  String title() {
    return (isCut ? "Interval, cut at " : "Interval, ")
        + ChangeWords.signed(Math.exp(-reach))
        + (isCut ? " and " : " to ")
        + ChangeWords.signed(Math.exp(reach));
  }

  private String label(double end, double bound) {
    return ChangeWords.signed(Math.exp(end)) + (Math.log(bound) / end > 1 ? ", cut" : "");
  }

  Section.Cell cell(Comparison row, String description) {
    Change change = row.change();
    if (!change.hasInterval()) {
      return Section.Cell.of("");
    }
    Tone tone = VerdictWords.tone(row);
    Plot.Strip strip =
        new Plot.Strip(
            tone,
            position(change.low()),
            position(change.ratio()),
            position(change.high()),
            List.of());
    char[] text = "·".repeat(2 * HALF_WIDTH + 1).toCharArray();
    text[HALF_WIDTH] = '│';
    Arrays.fill(text, column(strip.from()), column(strip.to()) + 1, '━');
    text[HALF_WIDTH] = text[HALF_WIDTH] == '━' ? '┿' : '│';
    text[column(strip.centre())] =
        Math.abs(Math.log(change.ratio())) <= reach ? '●' : change.ratio() > 1 ? '▶' : '◀';
    return new Section.Cell(
        new String(text),
        tone,
        new Plot(
            List.of(strip),
            label(-reach, change.low()),
            label(reach, change.high()),
            0.5,
            description));
  }

  private double position(double ratio) {
    return Doubles.constrainToRange(0.5 + Math.log(ratio) / reach / 2, 0, 1);
  }

  private static int column(double position) {
    return (int) Math.round(position * 2 * HALF_WIDTH);
  }
}
