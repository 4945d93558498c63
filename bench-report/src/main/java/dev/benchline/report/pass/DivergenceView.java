package dev.benchline.report.pass;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.benchline.compare.pass.Divergence;
import dev.benchline.compare.pass.Divergences;
import dev.benchline.compare.pass.TextDiff;
import dev.benchline.core.Words;
import dev.benchline.report.Report;
import dev.benchline.report.ReportJson;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.table.TableBuilder;
import dev.benchline.report.table.TopRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where two builds part. */
public final class DivergenceView {
  private static final int MAX_DIFFS = 20;
  private static final int MAX_ROWS = 100;

  private record DivergenceJson(
      String function,
      @Nullable String pass,
      boolean lasting,
      String cause,
      @Nullable String diff) {
    DivergenceJson(Divergence one, @Nullable TextDiff diff) {
      this(
          one.function(),
          one.pass(),
          one.lasting(),
          one.cause().name().toLowerCase(Locale.ROOT).replace('_', '-'),
          diff == null ? null : diff.unified(1000));
    }
  }

  private record DifferenceJson(String subject, String base, @JsonProperty("new") String head) {}

  private record DivergencesJson(
      long functions, List<DivergenceJson> divergences, List<DifferenceJson> differences) {}

  private DivergenceView() {}

  /** Reads the dumps again, for the diffs. */
  public static Report of(String baseName, String headName, Divergences divergences) {
    Map<Divergence, TextDiff> diffs = divergences.diffs(MAX_DIFFS);
    List<Section> sections =
        new ArrayList<>(
            List.of(
                new Section.Lead(
                    summary(divergences),
                    divergences.all().isEmpty()
                        ? Tone.GOOD
                        : divergences.lasting().isEmpty() ? Tone.PLAIN : Tone.DOUBTFUL)));
    TopRows.of(
            "First divergence of each function",
            divergences.all(),
            divergences.all().stream().limit(MAX_ROWS).toList(),
            rows ->
                new TableBuilder<>(rows)
                    .name("Function", Divergence::function)
                    .name("Pass", one -> Strings.nullToEmpty(one.pass()))
                    .text("Effect", Tone.PLAIN, one -> one.lasting() ? "lasting" : "transient")
                    .text("", Tone.MUTED, one -> one.cause().toString()))
        .ifPresent(sections::add);
    new TableBuilder<>(divergences.differences())
        .text("", Tone.MUTED, Divergences.Difference::subject)
        .name("Base", fact -> fact.base().isEmpty() ? "-" : fact.base())
        .name("New", fact -> fact.head().isEmpty() ? "-" : fact.head())
        .titled("The compiles differ")
        .ifPresent(sections::add);
    if (divergences.lasting().isEmpty()
        && List.of("LLVM IR", "GIMPLE").contains(divergences.language())) {
      sections.add(
          new Section.Paragraph(
              "The back end's passes are not compared, so the machine code may still differ."));
    }
    if (!diffs.isEmpty()) {
      Map<String, TextDiff> labelled = new LinkedHashMap<>();
      diffs.forEach(
          (one, diff) ->
              labelled.put(
                  one.function() + (one.pass() == null ? " at the start" : " after " + one.pass()),
                  diff));
      sections.add(DiffSection.of("The IR at that point", labelled));
    }
    return new Report(
        "Divergence of " + baseName + " and " + headName,
        sections,
        new Report.Data(
            json(divergences, diffs),
            "divergences",
            List.of("function", "pass", "lasting", "cause")),
        divergences.warnings());
  }

  /** One sentence, which names the earliest pass with a lasting effect. */
  public static String summary(Divergences divergences) {
    if (divergences.all().isEmpty()) {
      return "No divergence in "
          + Words.count(divergences.functions(), "function")
          + (divergences.warnings().isEmpty() ? "" : ", as far as the dumps go");
    }
    Divergence first = divergences.all().get(0);
    List<Divergence> alike =
        divergences.all().stream()
            .filter(
                one -> Objects.equals(one.pass(), first.pass()) && one.lasting() == first.lasting())
            .toList();
    String where =
        alike.size() == 1
            ? first.function()
            : alike.size() + " of " + divergences.functions() + " functions";
    return (first.pass() == null
            ? "The builds differ from the start in " + where + ", so no pass is to blame"
            : "The builds first part at " + first.pass() + ", in " + where)
        + (first.lasting() ? "" : "; they meet again");
  }

  private static ObjectNode json(Divergences divergences, Map<Divergence, TextDiff> diffs) {
    return ReportJson.of(
        new DivergencesJson(
            divergences.functions(),
            Lists.transform(divergences.all(), one -> new DivergenceJson(one, diffs.get(one))),
            Lists.transform(
                divergences.differences(),
                fact -> new DifferenceJson(fact.subject(), fact.base(), fact.head()))));
  }
}
