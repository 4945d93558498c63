package dev.benchline.report.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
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
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What {@code doctor} found. */
@Internal
public final class DoctorView {
  private static final ImmutableList<String> COLUMNS =
      ImmutableList.of("about", "subject", "ok", "detail");

  private DoctorView() {}

  public static Report ofMachine(
      String machine,
      List<Diagnosis> backends,
      List<Diagnosis> profilers,
      List<Measurement> peaks,
      List<NoiseSurvey> noise,
      List<String> warnings) {
    ObjectNode json = Json.MAPPER.createObjectNode().put("machine", machine);
    ArrayNode findings = json.putArray("findings");
    write("backend", backends, findings);
    write("profiler", profilers, findings);
    List<Section> sections = new ArrayList<>();
    table("Backends", "Backend", backends, "ready", "not ready").ifPresent(sections::add);
    table("For --explain and --counters", "Tool", profilers, "ready", "not ready")
        .ifPresent(sections::add);
    new Tables<>(peaks)
        .name("Machine", Measurement::machine)
        .number("Most", RunFacts::rates)
        .titled("Peaks, for the roofline")
        .ifPresent(sections::add);
    ArrayNode peaksJson = json.putArray("peaks");
    peaks.forEach(peak -> RunJson.write(peak, peaksJson.addObject()));
    Tables<NoiseSurvey> table =
        new Tables<>(noise)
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
    ArrayNode surveys = json.putArray("noise");
    noise.forEach(survey -> write(survey, surveys.addObject()));
    return new Report(
        "Machine " + machine, sections, new Report.Data(json, "findings", COLUMNS), warnings);
  }

  public static Report ofServers(Map<String, List<Diagnosis>> byProgram) {
    ObjectNode json = Json.MAPPER.createObjectNode();
    ArrayNode findings = json.putArray("findings");
    long broken =
        byProgram.values().stream().flatMap(List::stream).filter(finding -> !finding.ok()).count();
    List<Section> sections = new ArrayList<>();
    sections.add(
        broken == 0
            ? new Section.Lead("Every rule holds.", Tone.GOOD)
            : new Section.Lead(Words.count(broken, "rule") + " broken.", Tone.BAD));
    byProgram.forEach(
        (program, rules) -> {
          write(program, rules, findings);
          table("The server of " + program, "Rule", rules, "holds", "broken")
              .ifPresent(sections::add);
        });
    return new Report(
        "The server protocol", sections, new Report.Data(json, "findings", COLUMNS), List.of());
  }

  private static Optional<Section> table(
      String title, String subject, List<Diagnosis> findings, String good, String bad) {
    return new Tables<>(findings)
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

  private static void write(String about, List<Diagnosis> findings, ArrayNode json) {
    findings.forEach(
        finding ->
            json.addObject()
                .put("about", about)
                .put("subject", finding.subject())
                .put("ok", finding.ok())
                .put("detail", finding.detail()));
  }

  private static void write(NoiseSurvey survey, ObjectNode json) {
    json.put("kernel", survey.kernel())
        .put("callNanos", survey.callNanos())
        .put("pairs", survey.pairs())
        .put("spread", survey.spread());
    ArrayNode sensitivities = json.putArray("sensitivities");
    survey
        .sensitivities()
        .forEach(
            seen ->
                sensitivities
                    .addObject()
                    .put("percent", seen.percent())
                    .put("found", seen.found())
                    .put("nanos", seen.time().toNanos()));
  }
}
