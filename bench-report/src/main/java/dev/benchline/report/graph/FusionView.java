package dev.benchline.report.graph;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.benchline.compare.graph.FusionChanges;
import dev.benchline.core.Words;
import dev.benchline.core.graph.Group;
import dev.benchline.core.graph.Op;
import dev.benchline.report.Report;
import dev.benchline.report.ReportJson;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.table.TableBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The fusions that were lost and gained between two builds. */
public final class FusionView {
  private static final int MAX_PICTURES = 30;

  private record GroupJson(String name, int size, String contents) {
    GroupJson(Group group) {
      this(group.name(), group.size(), group.contents());
    }
  }

  private record FusionJson(@JsonUnwrapped GroupJson group, List<String> parts) {
    FusionJson(FusionChanges.Fusion fusion) {
      this(new GroupJson(fusion.group()), Lists.transform(fusion.parts(), Group::name));
    }
  }

  private record ChangesJson(
      List<FusionJson> lostFusions,
      List<FusionJson> gainedFusions,
      List<GroupJson> groups,
      List<GroupJson> baseGroups,
      List<String> onlyInBase,
      List<String> onlyInNew) {}

  private FusionView() {}

  public static Report of(String baseName, String headName, FusionChanges changes) {
    return of(
        baseName, headName, changes, new Pictures(changes.base()), new Pictures(changes.head()));
  }

  /** The pictures are of the two graphs, and may be coloured by time. */
  public static Report of(
      String baseName, String headName, FusionChanges changes, Pictures base, Pictures head) {
    List<Section> sections = new ArrayList<>();
    sections.add(
        new Section.Lead(summary(changes), !changes.lost().isEmpty() ? Tone.BAD : Tone.GOOD));
    sections.add(
        new Section.Facts(
            List.of(
                new Section.Item(
                    "Groups",
                    changes.base().groups().size() + " → " + changes.head().groups().size()),
                new Section.Item(
                    "Ops", changes.base().opCount() + " → " + changes.head().opCount()),
                new Section.Item(
                    "Recomputed ops",
                    changes.base().recomputed().size()
                        + " → "
                        + changes.head().recomputed().size()))));
    table("Lost fusions", "Now in", changes.lost()).ifPresent(sections::add);
    table("Gained fusions", "Was in", changes.gained()).ifPresent(sections::add);
    new TableBuilder<>(
            Stream.of(
                    Map.entry("base", changes.onlyInBase()), Map.entry("new", changes.onlyInHead()))
                .filter(side -> !side.getValue().isEmpty())
                .toList())
        .text("Side", Tone.PLAIN, Map.Entry::getKey)
        .number("Ops", side -> Integer.toString(side.getValue().size()))
        .text(
            "Types",
            Tone.PLAIN,
            side ->
                Ascii.truncate(
                    new Group("", side.getValue()).contents(), GraphView.MAX_CONTENTS, "…"))
        .titled("Ops that only one side computes")
        .ifPresent(sections::add);
    if (!changes.lost().isEmpty() || !changes.gained().isEmpty()) {
      sections.add(
          Gallery.section(
              "Before and after",
              head,
              () ->
                  Stream.concat(
                          changes.lost().stream()
                              .map(
                                  fusion ->
                                      exhibit(
                                          "Lost: " + fusion.group().name(),
                                          base,
                                          List.of(fusion.group()),
                                          head,
                                          fusion.parts()))
                              .limit(MAX_PICTURES),
                          changes.gained().stream()
                              .map(
                                  fusion ->
                                      exhibit(
                                          "Gained: " + fusion.group().name(),
                                          base,
                                          fusion.parts(),
                                          head,
                                          List.of(fusion.group())))
                              .limit(MAX_PICTURES))
                      .toList()));
    }
    return new Report(
        "Fusions of " + baseName + " and " + headName,
        sections,
        ReportJson.data(json(changes), "lostFusions", GroupJson.class),
        changes.warnings());
  }

  /** One sentence. */
  public static String summary(FusionChanges changes) {
    return changes.lost().isEmpty() && changes.gained().isEmpty()
        ? "No fusion was lost or gained"
        : Words.count(changes.lost().size(), "fusion")
            + " lost, "
            + changes.gained().size()
            + " gained";
  }

  private static Gallery.Exhibit exhibit(
      String label, Pictures base, List<Group> before, Pictures head, List<Group> after) {
    return new Gallery.Exhibit(
        label,
        true,
        Stream.concat(base.of("Base", before).stream(), head.of("New", after).stream()).toList());
  }

  private static Optional<Section> table(
      String title, String partsTitle, List<FusionChanges.Fusion> fusions) {
    return new TableBuilder<>(GraphView.first(fusions))
        .name("Group", fusion -> fusion.group().name())
        .text(
            "Ops",
            Tone.PLAIN,
            fusion -> Ascii.truncate(fusion.group().contents(), GraphView.MAX_CONTENTS, "…"))
        .text(partsTitle, Tone.PLAIN, fusion -> GraphView.names(fusion.parts()))
        .titled(title + GraphView.shown(fusions));
  }

  private static ChangesJson json(FusionChanges changes) {
    return new ChangesJson(
        Lists.transform(changes.lost(), FusionJson::new),
        Lists.transform(changes.gained(), FusionJson::new),
        Lists.transform(changes.head().groups(), GroupJson::new),
        Lists.transform(changes.base().groups(), GroupJson::new),
        Lists.transform(changes.onlyInBase(), Op::id),
        Lists.transform(changes.onlyInHead(), Op::id));
  }
}
