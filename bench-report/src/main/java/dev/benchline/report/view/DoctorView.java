package dev.benchline.report.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.benchline.compare.ab.NoiseSurvey;
import dev.benchline.core.Diagnosis;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.Words;
import dev.benchline.core.result.Magnitudes;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.RunJson;
import dev.benchline.report.Quantities;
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

/** What {@code doctor} found. */
@Internal
public final class DoctorView {
  private record FindingJson(String about, String subject, boolean ok, String detail) {}

  private record NoiseJson(
      String kernel,
      double callNanos,
      int pairs,
      double spread,
      List<SensitivityJson> sensitivities) {}

  private record SensitivityJson(int percent, double found, long nanos) {}

  private record MachineJson(
      String machine, List<FindingJson> findings, ArrayNode peaks, List<NoiseJson> noise) {}

  private record ServersJson(List<FindingJson> findings) {}

  private DoctorView() {}

  public static Report ofMachine(
      String machine,
      List<Diagnosis> backends,
      List<Diagnosis> profilers,
      Diagnosis isolation,
      List<Measurement> peaks,
      List<NoiseSurvey> noise,
      List<String> warnings) {
    List<Section> sections = new ArrayList<>();
    table("Backends", "Backend", backends, "ready", "not ready").ifPresent(sections::add);
    table("For --explain and --counters", "Tool", profilers, "ready", "not ready")
        .ifPresent(sections::add);
    table("How sides are kept apart", "By", List.of(isolation), "in use", "in use")
        .ifPresent(sections::add);
    new TableBuilder<>(peaks)
        .name("Machine", Measurement::machine)
        .number("Most", RunFacts::rates)
        .titled("Peaks, for the roofline")
        .ifPresent(sections::add);
    ArrayNode peaksJson = Json.MAPPER.createArrayNode();
    peaks.forEach(peak -> RunJson.write(peak, peaksJson.addObject()));
    TableBuilder<NoiseSurvey> table =
        new TableBuilder<>(noise)
            .text("Kernel", Tone.PLAIN, NoiseSurvey::kernel)
            .number("Call", survey -> Quantities.time(survey.callNanos()))
            .number("Noise of a pair", survey -> "±" + Magnitudes.percent(survey.spread()));
    for (int i = 0; !noise.isEmpty() && i < noise.get(0).sensitivities().size(); i++) {
      int column = i;
      table.text(
          "A slowdown of " + noise.get(0).sensitivities().get(i).percent() + "%",
          Tone.PLAIN,
          survey -> inWords(survey.sensitivities().get(column)));
    }
    table.titled("Noise, and what ab can see through it").ifPresent(sections::add);
    MachineJson json =
        new MachineJson(
            machine,
            Streams.concat(
                    json("backend", backends),
                    json("profiler", profilers),
                    json("isolation", List.of(isolation)))
                .toList(),
            peaksJson,
            Lists.transform(noise, DoctorView::json));
    return new Report(
        "Machine " + machine,
        sections,
        ReportJson.data(json, "findings", FindingJson.class),
        warnings);
  }

  public static Report ofServers(Map<String, List<Diagnosis>> byProgram) {
    List<FindingJson> findings = new ArrayList<>();
    long broken =
        byProgram.values().stream().flatMap(List::stream).filter(finding -> !finding.ok()).count();
    List<Section> sections = new ArrayList<>();
    sections.add(
        broken == 0
            ? new Section.Lead("Every rule holds.", Tone.GOOD)
            : new Section.Lead(Words.count(broken, "rule") + " broken.", Tone.BAD));
    byProgram.forEach(
        (program, rules) -> {
          json(program, rules).forEach(findings::add);
          table("The server of " + program, "Rule", rules, "holds", "broken")
              .ifPresent(sections::add);
        });
    return new Report(
        "The server protocol",
        sections,
        ReportJson.data(new ServersJson(findings), "findings", FindingJson.class),
        List.of());
  }

  private static Optional<Section> table(
      String title, String subject, List<Diagnosis> findings, String good, String bad) {
    return new TableBuilder<>(findings)
        .text(subject, Tone.PLAIN, Diagnosis::subject)
        .column(
            "State",
            Section.Column.Kind.TEXT,
            finding ->
                finding.ok()
                    ? Section.Cell.of(good, Tone.GOOD)
                    : Section.Cell.of(bad, Tone.DOUBTFUL))
        .text("Detail", Tone.PLAIN, Diagnosis::detail)
        .titled(title);
  }

  private static String inWords(NoiseSurvey.Sensitivity seen) {
    return Math.round(seen.found() * 100)
        + "% found, in "
        + Quantities.time((double) seen.time().toNanos());
  }

  private static Stream<FindingJson> json(String about, List<Diagnosis> findings) {
    return findings.stream()
        .map(one -> new FindingJson(about, one.subject(), one.ok(), one.detail()));
  }

  private static NoiseJson json(NoiseSurvey survey) {
    return new NoiseJson(
        survey.kernel(),
        survey.callNanos(),
        survey.pairs(),
        survey.spread(),
        Lists.transform(
            survey.sensitivities(),
            seen -> new SensitivityJson(seen.percent(), seen.found(), seen.time().toNanos())));
  }
}
