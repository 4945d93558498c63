package dev.benchline.report.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.benchline.compare.history.Queries;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.Words;
import dev.benchline.report.Report;
import dev.benchline.report.Section;
import java.util.List;
import java.util.stream.IntStream;

/** The answer to a user's query. */
@Internal
public final class AnswerView {
  private AnswerView() {}

  public static Report of(Queries.Answer answer) {
    ObjectNode json = Json.MAPPER.createObjectNode();
    answer.columns().forEach(json.putArray("columns")::add);
    ArrayNode rows = json.putArray("rows");
    answer
        .rows()
        .forEach(
            row ->
                Streams.forEachPair(
                    answer.columns().stream(), row.stream(), rows.addObject()::set));
    List<Section.Column> columns =
        IntStream.range(0, answer.columns().size())
            .mapToObj(
                i ->
                    new Section.Column(
                        answer.columns().get(i),
                        answer.rows().stream()
                                .allMatch(row -> row.get(i).isNumber() || row.get(i).isNull())
                            ? Section.Column.Kind.NUMBER
                            : Section.Column.Kind.NAME))
            .toList();
    Section table =
        new Section.Table(
            Words.count(answer.rows().size(), "row"),
            columns,
            Lists.transform(
                answer.rows(),
                row ->
                    Lists.transform(
                        row,
                        cell ->
                            Section.Cell.of(
                                cell.isContainerNode() ? cell.toString() : cell.asText("")))));
    return new Report(
        "Query", List.of(table), new Report.Data(json, "rows", answer.columns()), List.of());
  }
}
