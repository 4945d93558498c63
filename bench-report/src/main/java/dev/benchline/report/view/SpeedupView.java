package dev.benchline.report.view;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchline.compare.verdict.ChangeWords;
import dev.benchline.compare.verdict.Speedups;
import dev.benchline.core.Json;
import dev.benchline.core.Words;
import dev.benchline.core.result.RunJson;
import dev.benchline.core.result.Unit;
import dev.benchline.report.Section;
import dev.benchline.report.table.TableBuilder;
import java.util.ArrayList;
import java.util.List;

/** The table that sets a run's variants or backends side by side. */
final class SpeedupView {
  private SpeedupView() {}

  static List<Section> sections(Speedups speedups) {
    TableBuilder<Speedups.Row> table =
        new TableBuilder<>(speedups.rows())
            .name("Benchmark", row -> row.series().benchmark())
            .name("Dataset", row -> row.series().dataset());
    for (String build : speedups.builds()) {
      table.number(
          build,
          row ->
              (RunFacts.median(row.timings().get(build))
                  + (build.equals(speedups.builds().get(0))
                      ? ""
                      : change(speedups.speedup(row, build), " (", ")"))));
    }
    String means =
        speedups.builds().stream()
            .skip(1)
            .map(build -> change(speedups.geometricMean(build), build + " ", ""))
            .filter(text -> !text.isEmpty())
            .collect(joining(", "));
    List<Section> sections =
        new ArrayList<>(
            table
                .titled(
                    Words.list(speedups.builds().subList(1, speedups.builds().size()))
                        + " against "
                        + speedups.builds().get(0))
                .stream()
                .toList());
    if (!means.isEmpty()) {
      sections.add(new Section.Paragraph("Geometric mean: " + means + "."));
    }
    return sections;
  }

  static void write(Speedups speedups, ArrayNode json) {
    for (Speedups.Row row : speedups.rows()) {
      row.timings()
          .forEach(
              (build, timing) -> {
                ObjectNode one = json.addObject();
                RunJson.write(timing.series(), one);
                one.put("baseline", speedups.builds().get(0))
                    .set("speedup", Json.number(speedups.speedup(row, build)));
              });
    }
  }

  private static String change(double speedup, String before, String after) {
    return Double.isNaN(speedup)
        ? ""
        : before + ChangeWords.of(1 / speedup, Unit.NANOSECONDS) + after;
  }
}
