package dev.benchline.report.site;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.benchline.compare.change.Step;
import dev.benchline.compare.history.RunSummary;
import dev.benchline.compare.verdict.ChangeWords;
import dev.benchline.core.Json;
import dev.benchline.core.Words;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Machine;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Toolchain;
import dev.benchline.report.view.ChangesView;
import dev.benchline.report.view.RunFacts;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the pages of a series and of a commit add to the figures: runs and their environments,
 * steps, and paired comparisons.
 */
final class EventData {
  private final SiteContent content;
  private final Redaction redaction;
  private final Set<String> sampledRuns;
  private final StepSizes sizes;
  private final List<AbPages.Entry> comparisons;

  /** Most runs share theirs, so each is written once, and has a number. */
  private final Map<JsonNode, Integer> environments = new LinkedHashMap<>();

  EventData(
      SiteContent content,
      Set<String> sampledRuns,
      List<AbPages.Entry> comparisons,
      Redaction redaction) {
    this.redaction = redaction;
    this.content = content;
    this.sampledRuns = sampledRuns;
    this.comparisons = comparisons;
    this.sizes = new StepSizes(content, comparisons);
  }

  void writeTo(JsonGenerator json) throws IOException {
    json.writeObjectField(
        "runs",
        content.stops().stream()
            .map(stop -> stop.runs().stream().map(this::run).toList())
            .toList());
    json.writeObjectField("environments", environments.keySet());
    json.writeObjectField("steps", Lists.transform(content.changes().steps(), this::step));
    json.writeObjectField("comparisons", comparisons);
  }

  private ObjectNode run(RunSummary summary) {
    Run run = redaction.of(content.store().loadHeader(summary.id()));
    return Json.MAPPER
        .createObjectNode()
        .put("id", run.id())
        .put("started", RunFacts.time(run.started()))
        .put("interrupted", run.interrupted())
        .put("suite", run.revision().suite())
        .put("sampled", sampledRuns.contains(run.id()))
        .put(
            "environment",
            environments.computeIfAbsent(environment(run), unused -> environments.size()));
  }

  private static JsonNode environment(Run run) {
    Machine machine = run.machine();
    ObjectNode json =
        Json.MAPPER.createObjectNode().put("tool", run.tool()).put("machine", machine.name());
    json.put(
        "hardware",
        RunFacts.joined(
            List.of(
                machine.processor(),
                machine.cores() > 0 ? Words.count(machine.cores(), "core") : "",
                machine.os())));
    ArrayNode compilers = json.putArray("compilers");
    for (Toolchain used : run.toolchains()) {
      String build = used.hash().isEmpty() ? "" : "build " + Ascii.truncate(used.hash(), 8, "");
      compilers
          .addObject()
          .put("backend", used.backend())
          .put("variant", used.variant())
          .put("text", RunFacts.joined(List.of(RunFacts.toolchain(used), build)));
    }
    return json.put(
        "settings",
        Joiner.on(", ")
            .withKeyValueSeparator(" ")
            .join(Maps.filterKeys(run.settings(), key -> !key.equals(Run.HOST))));
  }

  private ObjectNode step(Step step) {
    ObjectNode json =
        Json.MAPPER
            .createObjectNode()
            .put("series", step.key().id())
            .put("from", step.from())
            .put("to", step.to());
    StepSizes.Size size = sizes.of(step);
    json.put("words", size.words())
        .put("size", ChangeWords.size(size.ratio()))
        .put("basis", size.basis())
        .put("drift", step.isDrift());
    json.put("paired", size.paired() == null ? null : size.paired().address());
    return json.put("worse", step.isWorse())
        .put("accepted", content.changes().note(step).isPresent())
        .put("note", ChangesView.note(content.changes(), step));
  }
}
