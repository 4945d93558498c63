package dev.benchline.report.graph;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.benchline.core.Json;
import dev.benchline.core.Words;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.graph.GraphJson;
import dev.benchline.core.graph.Group;
import dev.benchline.core.graph.GroupSummary;
import dev.benchline.report.Quantities;
import dev.benchline.report.Report;
import dev.benchline.report.ReportJson;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.table.TableBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The fusion groups of one build. */
public final class GraphView {
  static final int MAX_ROWS = 50;
  static final int MAX_CONTENTS = 120;
  private static final int MAX_GROUP_PICTURES = 100;

  private record RecomputedJson(String id, String type, List<String> groups) {
    RecomputedJson(Graph.Recomputed copies) {
      this(copies.op().id(), copies.op().type(), Lists.transform(copies.groups(), Group::name));
    }
  }

  private record SummaryJson(GroupSummary summary, List<RecomputedJson> recomputed) {}

  private GraphView() {}

  public static Report of(String name, Pictures pictures) {
    Graph graph = pictures.graph();
    GroupSummary summary = GroupSummary.of(graph);
    List<Graph.Recomputed> recomputed = graph.recomputed();
    ToDoubleFunction<Group> nanos = group -> pictures.nanos().getOrDefault(group.name(), 0.0);
    List<Group> ranked =
        graph.groups().stream()
            .sorted(Comparator.comparingDouble(nanos).thenComparingInt(Group::size).reversed())
            .toList();

    List<Section> sections = new ArrayList<>();
    sections.add(
        new Section.Lead(
            "%s in %s, %d of them fused"
                .formatted(
                    Words.count(graph.opCount(), "op"),
                    Words.count(ranked.size(), "group"),
                    summary.reductions() + summary.others()),
            Tone.PLAIN));
    counts("Groups by size", "Size", summary.bySize()).ifPresent(sections::add);
    counts("Single groups", "Op", summary.singles()).ifPresent(sections::add);
    counts(
            "Fused groups",
            "Kind",
            Maps.filterValues(
                ImmutableMap.of("reduce", summary.reductions(), "other", summary.others()),
                count -> count > 0))
        .ifPresent(sections::add);
    if (!ranked.isEmpty()) {
      sections.add(Gallery.section("Pictures", pictures, () -> exhibits(pictures, ranked)));
    }
    new TableBuilder<>(first(recomputed))
        .name("Op", op -> op.op().id())
        .name("Type", op -> op.op().type())
        .number("Copies", op -> Integer.toString(op.groups().size()))
        .text("Groups", Tone.PLAIN, op -> names(op.groups()))
        .titled("Recomputed ops" + shown(recomputed))
        .ifPresent(sections::add);
    new TableBuilder<>(first(ranked))
        .name("Group", Group::name)
        .number(
            "Time",
            group ->
                nanos.applyAsDouble(group) == 0 ? "" : Quantities.time(nanos.applyAsDouble(group)))
        .number("Size", group -> Integer.toString(group.size()))
        .text("Ops", Tone.PLAIN, group -> Ascii.truncate(group.contents(), MAX_CONTENTS, "…"))
        .titled("Groups" + shown(ranked))
        .ifPresent(sections::add);
    return new Report(
        "Groups of " + name,
        sections,
        new Report.Data(
            json(pictures, summary, recomputed), "groups", List.of("name", "size", "contents")),
        graph.warnings());
  }

  private static List<Gallery.Exhibit> exhibits(Pictures pictures, List<Group> ranked) {
    Stream<Group> apart =
        pictures.isCollapsed() ? ranked.stream().limit(MAX_GROUP_PICTURES) : Stream.empty();
    return Stream.concat(
            Stream.of(
                new Gallery.Exhibit(
                    pictures.isCollapsed() ? "The graph, with a node for each group" : "The graph",
                    true,
                    pictures.ofGraph().stream().toList())),
            apart.map(
                group ->
                    new Gallery.Exhibit(
                        group.name() + " (" + Words.count(group.size(), "op") + ")",
                        false,
                        pictures.of(group.name(), List.of(group)).stream().toList())))
        .toList();
  }

  private static <K> Optional<Section> counts(String title, String column, Map<K, Long> counts) {
    return new TableBuilder<>(List.copyOf(counts.entrySet()))
        .name(column, entry -> String.valueOf(entry.getKey()))
        .number("Groups", entry -> entry.getValue().toString())
        .titled(title);
  }

  private static ObjectNode json(
      Pictures pictures, GroupSummary summary, List<Graph.Recomputed> recomputed) {
    ObjectNode json = GraphJson.write(pictures.graph());
    json.path("groups")
        .forEach(
            group ->
                Optional.ofNullable(pictures.nanos().get(group.path("name").asText()))
                    .ifPresent(nanos -> ((ObjectNode) group).set("nanos", Json.number(nanos))));
    return json.setAll(
        ReportJson.of(new SummaryJson(summary, Lists.transform(recomputed, RecomputedJson::new))));
  }

  static String names(List<Group> groups) {
    return Words.some(Lists.transform(groups, Group::name), 6, ", ");
  }

  static <T> List<T> first(List<T> all) {
    return all.subList(0, Math.min(all.size(), MAX_ROWS));
  }

  static String shown(List<?> all) {
    return all.size() > MAX_ROWS
        ? " (" + MAX_ROWS + " of " + all.size() + "; --format json has all)"
        : "";
  }
}
