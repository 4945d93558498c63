package dev.benchline.report.view;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.benchline.compare.crosscheck.CrossCheck;
import dev.benchline.compare.crosscheck.CrossCheck.State;
import dev.benchline.core.Internal;
import dev.benchline.core.Words;
import dev.benchline.core.result.Magnitudes;
import dev.benchline.core.result.OwnRun;
import dev.benchline.report.Quantities;
import dev.benchline.report.Report;
import dev.benchline.report.ReportJson;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.table.TableBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What {@code doctor --cross-check} found. */
@Internal
public final class CrossCheckView {
  private record RowJson(
      String benchmark,
      String dataset,
      State state,
      double own,
      double benchline,
      double ratio,
      String detail) {}

  private record CheckJson(List<String> commands, List<RowJson> benchmarks) {}

  private CrossCheckView() {}

  public static Report of(CrossCheck check) {
    List<Section> sections = new ArrayList<>(List.of(lead(check)));
    new TableBuilder<>(check.rows())
        .series(CrossCheck.Row::series)
        .number("Its own command", row -> time(row.ownNanos()))
        .number("Benchline", row -> time(row.benchlineNanos()))
        .number(
            "Ratio",
            row -> Double.isFinite(row.ratio()) ? Magnitudes.digits(row.ratio()) + "×" : "")
        .column(
            "State",
            Section.Column.Kind.TEXT,
            row -> Section.Cell.of(inWords(row.state()), tone(row.state())))
        .text("Detail", Tone.PLAIN, CrossCheck.Row::detail)
        .titled("Benchmarks")
        .ifPresent(sections::add);
    CheckJson json =
        new CheckJson(
            Lists.transform(check.own(), OwnRun::command),
            Lists.transform(check.rows(), CrossCheckView::json));
    return new Report(
        "Benchline beside the project's own command",
        sections,
        ReportJson.data(json, "benchmarks", RowJson.class),
        Stream.concat(
                check.own().stream()
                    .filter(run -> !run.failure().isEmpty())
                    .map(run -> run.command() + " " + run.failure()),
                check.warnings().stream())
            .toList());
  }

  private static Section lead(CrossCheck check) {
    String counts =
        Stream.of(State.values())
            .filter(state -> check.count(state) > 0)
            .map(state -> check.count(state) + " " + inWords(state))
            .collect(joining(", "));
    return check.rows().isEmpty()
        ? new Section.Lead("Neither found a benchmark.", Tone.DOUBTFUL)
        : new Section.Lead(
            Words.count(check.rows().size(), "benchmark") + ": " + counts + ".",
            tone(check.rows().get(0).state()));
  }

  private static String inWords(State state) {
    return switch (state) {
      case FAILED -> "failed";
      case MISSING -> "not measured by Benchline";
      case EXTRA -> "not measured by its own command";
      case DISAGREES -> "apart by more than the noise";
      case NOISY -> "apart, but within the noise";
      case AGREES -> "within " + Math.round(100 * CrossCheck.TOLERANCE) + "%";
    };
  }

  private static Tone tone(State state) {
    return switch (state) {
      case FAILED, MISSING, DISAGREES -> Tone.BAD;
      case EXTRA, NOISY -> Tone.DOUBTFUL;
      case AGREES -> Tone.GOOD;
    };
  }

  private static String time(double nanos) {
    return Double.isNaN(nanos) ? "" : Quantities.time(nanos);
  }

  private static RowJson json(CrossCheck.Row row) {
    return new RowJson(
        row.series().benchmark(),
        row.series().dataset(),
        row.state(),
        row.ownNanos(),
        row.benchlineNanos(),
        row.ratio(),
        row.detail());
  }
}
