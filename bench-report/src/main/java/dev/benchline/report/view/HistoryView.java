package dev.benchline.report.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.Lists;
import dev.benchline.compare.history.RunSummary;
import dev.benchline.compare.history.SeriesKey;
import dev.benchline.compare.history.Trend;
import dev.benchline.core.Internal;
import dev.benchline.core.Words;
import dev.benchline.core.result.Series;
import dev.benchline.report.Quantities;
import dev.benchline.report.Report;
import dev.benchline.report.ReportJson;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.table.TableBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A list of runs. */
@Internal
public final class HistoryView {
  private record RunRow(
      String id,
      String started,
      String revision,
      String branch,
      boolean dirty,
      String machine,
      String tool,
      String compilers,
      int timings,
      int failures,
      boolean interrupted) {
    RunRow(RunSummary run) {
      this(
          run.id(),
          run.started().toString(),
          run.revision().id(),
          run.revision().branch(),
          run.revision().dirty(),
          run.machine(),
          run.tool(),
          run.compilers(),
          run.timings(),
          run.failures(),
          run.interrupted());
    }
  }

  private record RunsJson(List<RunRow> runs) {}

  private record SeriesRow(
      @JsonUnwrapped Series series,
      String machine,
      String unit,
      boolean stillMeasured,
      double latest) {}

  /** How many revisions a sparkline spans. */
  public static final int TREND_POINTS = 40;

  private HistoryView() {}

  /** The runs, and below them the last points of each series on the main line. */
  public static Report of(
      String title,
      List<RunSummary> runs,
      List<Trend> trends,
      Set<SeriesKey> retired,
      List<String> warnings) {
    Report report = of(title, runs, warnings);
    boolean machines = trends.stream().map(trend -> trend.key().machine()).distinct().count() > 1;
    List<Section> sections = new ArrayList<>(report.sections());
    new TableBuilder<>(trends)
        .linkedSeries(Trend::key)
        .name("Metric", trend -> trend.key().series().metric())
        .name("Machine", trend -> machines ? trend.key().machine() : "")
        .number(
            "Latest",
            trend ->
                retired.contains(trend.key())
                    ? "no longer measured"
                    : Double.isNaN(latest(trend))
                        ? ""
                        : Quantities.of(latest(trend), trend.key().unit()))
        .text(
            "Trend",
            Tone.PLAIN,
            trend -> Sparklines.of(trend, trend.size() - TREND_POINTS, trend.size()))
        .titled(trends.size() + " series")
        .ifPresent(sections::add);
    ArrayNode series = report.data().json().putArray("series");
    for (Trend trend : trends) {
      SeriesKey key = trend.key();
      series.add(
          ReportJson.of(
              new SeriesRow(
                  key.series(),
                  key.machine(),
                  key.unit().name(),
                  !retired.contains(key),
                  latest(trend))));
    }
    return new Report(title, sections, report.data(), warnings);
  }

  /** What {@code record} stored: runs, and the {@code ab} results with these ids. */
  public static Report ofRecorded(
      String title, List<RunSummary> runs, List<String> abIds, List<String> warnings) {
    Report report = of(title, runs, warnings);
    List<Section> sections = new ArrayList<>(runs.isEmpty() ? List.of() : report.sections());
    new TableBuilder<>(abIds)
        .name("To see it", id -> "benchline show " + id)
        .titled(Words.count(abIds.size(), "ab result"))
        .ifPresent(sections::add);
    abIds.forEach(report.data().json().putArray("abResults")::add);
    return new Report(title, sections, report.data(), warnings);
  }

  private static double latest(Trend trend) {
    return trend.median(trend.size() - 1);
  }

  public static Report of(String title, List<RunSummary> runs, List<String> warnings) {
    Section section =
        new TableBuilder<>(runs)
            .name("Run", RunSummary::id)
            .text("Measured", Tone.PLAIN, run -> RunFacts.time(run.started()))
            .name(
                "Revision",
                run -> run.revision().shortId() + (run.revision().dirty() ? " (dirty)" : ""))
            .name("Branch", run -> run.revision().branch())
            .name("Machine", RunSummary::machine)
            .text(
                "Made with",
                Tone.PLAIN,
                run -> run.compilers().isEmpty() ? run.tool() : run.compilers())
            .number("Timings", run -> Integer.toString(run.timings()))
            .number("Failures", run -> run.failures() == 0 ? "" : Integer.toString(run.failures()))
            .text("Note", Tone.DOUBTFUL, run -> run.interrupted() ? "interrupted" : "")
            .titled(Words.count(runs.size(), "run"))
            .orElse(
                new Section.Paragraph(
                    "No runs. \"benchline run PATH\" or \"benchline record FILE\" adds one."));
    RunsJson json = new RunsJson(Lists.transform(runs, RunRow::new));
    return new Report(
        title, List.of(section), ReportJson.data(json, "runs", RunRow.class), warnings);
  }
}
