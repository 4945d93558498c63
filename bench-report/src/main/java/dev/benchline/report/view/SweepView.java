package dev.benchline.report.view;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.benchline.core.Internal;
import dev.benchline.core.Words;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunJson;
import dev.benchline.report.Quantities;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.chart.LogChart;
import dev.benchline.report.table.TableBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The winners of a sweep, and its times against each parameter. */
@Internal
public final class SweepView {
  private static final int MOST_MAPS = 24;

  private final List<Measurement> timings;
  private final List<Measurement> winners;

  /** What the template of a heat map is given. */
  public record HeatMap(
      String title,
      String caption,
      String corner,
      List<String> columns,
      Map<String, List<Cell>> rows) {}

  /** {@code heat} is a percentage: 0 for the fastest, and 100 for the slowest. */
  public record Cell(String text, long heat, boolean winner) {}

  SweepView(Run run) {
    this.timings = run.measurements().stream().filter(one -> !one.sweptValues().isEmpty()).toList();
    this.winners = timings.stream().filter(Measurement::isWinner).toList();
  }

  boolean isEmpty() {
    return timings.isEmpty();
  }

  private List<String> valuesOf(String parameter) {
    return timings.stream()
        .map(one -> one.sweptValues().getOrDefault(parameter, ""))
        .distinct()
        .toList();
  }

  void write(ObjectNode json) {
    if (!isEmpty()) {
      ArrayNode all = json.putArray("winners");
      for (Measurement winner : winners) {
        ObjectNode one = all.addObject();
        RunJson.write(winner.series(), one);
        winner
            .tiedWith()
            .forEach(one.put("confirmed", winner.tiedWith().isEmpty()).putArray("tiedWith")::add);
      }
    }
  }

  List<Section> sections() {
    List<Section> sections = new ArrayList<>();
    new TableBuilder<>(winners)
        .name("Benchmark", one -> one.series().benchmark())
        .name("Dataset", one -> one.series().dataset())
        .name("Fastest", one -> one.series().variant())
        .number("Median", RunFacts::median)
        .number("Rate", RunFacts::rates)
        .column(
            "On fresh pairs",
            Section.Column.Kind.TEXT,
            one ->
                one.tiedWith().isEmpty()
                    ? Section.Cell.of("confirmed", Tone.GOOD)
                    : Section.Cell.of("a tie with " + Words.list(one.tiedWith()), Tone.DOUBTFUL))
        .titled("Winners")
        .ifPresent(sections::add);
    List<String> parameters = List.copyOf(timings.get(0).sweptValues().keySet());
    Multimaps.index(timings, one -> one.series().benchmark())
        .asMap()
        .forEach(
            (benchmark, own) ->
                parameters.forEach(
                    parameter ->
                        chart(benchmark, own, parameter, parameters.size() > 1)
                            .ifPresent(sections::add)));
    if (parameters.size() > 1) {
      Multimaps.index(timings, one -> one.series().label()).asMap().values().stream()
          .limit(MOST_MAPS)
          .forEach(own -> sections.add(heatMap(own, parameters)));
    }
    return sections;
  }

  private static Optional<Measurement> fastest(
      Collection<Measurement> among, Map<String, String> wanted) {
    return among.stream()
        .filter(
            one ->
                one.median().orElse(0) > 0
                    && one.sweptValues().entrySet().containsAll(wanted.entrySet()))
        .min(
            comparing((Measurement one) -> !one.isWinner())
                .thenComparingDouble(one -> one.median().orElseThrow()));
  }

  /** The values stand at equal distances, in the order in which they were given. */
  private Optional<Section> chart(
      String benchmark, Collection<Measurement> own, String parameter, boolean hasOthers) {
    List<String> values = valuesOf(parameter);
    List<LogChart.Tick> ticks =
        IntStream.range(0, values.size())
            .mapToObj(i -> new LogChart.Tick(Math.pow(2, i), values.get(i)))
            .toList();
    List<LogChart.Line> lines =
        Multimaps.index(own, one -> one.series().dataset()).asMap().entrySet().stream()
            .map(
                dataset ->
                    new LogChart.Line(
                        dataset.getKey(),
                        ticks.stream()
                            .flatMap(
                                tick ->
                                    fastest(dataset.getValue(), Map.of(parameter, tick.label()))
                                        .map(
                                            one ->
                                                new LogChart.Point(
                                                    tick.at(),
                                                    one.median().orElseThrow(),
                                                    one.series().variant()
                                                        + ": "
                                                        + RunFacts.median(one)))
                                        .stream())
                            .toList(),
                        false))
            .filter(line -> !line.points().isEmpty())
            .toList();
    List<LogChart.Tick> used =
        ticks.stream()
            .filter(
                tick ->
                    lines.stream()
                        .flatMap(line -> line.points().stream())
                        .anyMatch(point -> point.x() == tick.at()))
            .toList();
    return lines.isEmpty()
        ? Optional.empty()
        : Optional.of(
            LogChart.of(
                benchmark + ": time against " + parameter,
                hasOthers ? "Each point is the fastest over the other parameters." : "",
                new LogChart.Axis(parameter, used),
                "time",
                Quantities::time,
                lines));
  }

  private Section heatMap(Collection<Measurement> own, List<String> parameters) {
    String down = parameters.get(0);
    String across = parameters.get(1);
    Map<String, List<Optional<Measurement>>> best =
        Maps.toMap(
            valuesOf(down),
            row ->
                valuesOf(across).stream()
                    .map(column -> fastest(own, Map.of(down, row, across, column)))
                    .toList());
    DoubleSummaryStatistics logs =
        best.values().stream()
            .flatMap(List::stream)
            .flatMap(Optional::stream)
            .mapToDouble(one -> Math.log(one.median().orElseThrow()))
            .summaryStatistics();
    Function<Measurement, Cell> cell =
        one ->
            new Cell(
                RunFacts.median(one),
                Math.round(
                    100
                        * (Math.log(one.median().orElseThrow()) - logs.getMin())
                        / Math.max(0.2, logs.getMax() - logs.getMin())),
                one.isWinner());
    return new Section.Figure(
        "html/sweep-map.ftlh",
        new HeatMap(
            own.iterator().next().series().label(),
            parameters.size() > 2
                ? "Each cell is the fastest over "
                    + Words.list(parameters.subList(2, parameters.size()))
                    + "."
                : "",
            down + " \\ " + across,
            valuesOf(across),
            ImmutableMap.copyOf(
                Maps.transformValues(
                    best,
                    row ->
                        row.stream()
                            .map(one -> one.map(cell).orElse(new Cell("failed", 0, false)))
                            .toList()))),
        List.of());
  }
}
