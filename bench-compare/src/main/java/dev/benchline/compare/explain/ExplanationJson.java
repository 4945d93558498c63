package dev.benchline.compare.explain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** The fields that an explanation adds to its comparison. Scripts rely on them. */
@Internal
public final class ExplanationJson {
  private ExplanationJson() {}

  public static void write(Explanation explanation, ObjectNode row) {
    row.put("explanation", Strings.emptyToNull(explanation.summary()));
    explanation
        .inquiry()
        .ifPresent(
            inquiry ->
                row.put("proofText", inquiry.text())
                    .put("proofBuilds", inquiry.builds())
                    .set("proof", inquiry.proof().map(Json::of).orElse(null)));
    ArrayNode all = row.putArray("evidence");
    for (Evidence evidence : explanation.evidence()) {
      ArrayNode exhibits =
          all.addObject()
              .put("kind", evidence.kind().toString())
              .put("name", evidence.name())
              .put("text", evidence.text())
              .put(
                  "share",
                  evidence.share().isPresent()
                      ? Double.valueOf(evidence.share().getAsDouble())
                      : null)
              .putArray("exhibits");
      evidence.exhibits().forEach(exhibit -> ExhibitJson.write(exhibit, exhibits.addObject()));
    }
    explanation.gaps().forEach(row.putArray("gaps")::add);
  }

  /** Empty if no explanation was asked for. */
  public static Optional<Explanation> read(JsonFields row) {
    if (!row.has("evidence")) {
      return Optional.empty();
    }
    return Optional.of(
        new Explanation(
            row.text("explanation", ""),
            Lists.transform(row.objects("evidence"), ExplanationJson::evidence),
            row.texts("gaps"),
            Optional.of(row).filter(all -> all.has("proofText")).map(ExplanationJson::inquiry)));
  }

  private static Inquiry inquiry(JsonFields row) {
    return new Inquiry(
        row.text("proofText"),
        row.has("proof") ? Optional.of(row.object("proof").as(Proof.class)) : Optional.empty(),
        row.integer("proofBuilds"));
  }

  private static Evidence evidence(JsonFields json) {
    Evidence.Kind kind =
        Stream.of(Evidence.Kind.values())
            .filter(known -> known.toString().equals(json.text("kind")))
            .findAny()
            .orElseThrow(() -> json.error("unknown kind of evidence"));
    return new Evidence(
        kind,
        json.text("name"),
        json.text("text"),
        json.has("share") ? OptionalDouble.of(json.number("share")) : OptionalDouble.empty(),
        json.objects("exhibits").stream()
            .flatMap(exhibit -> ExhibitJson.read(exhibit).stream())
            .toList());
  }
}
