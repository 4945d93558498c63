package dev.benchline.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes a record, marked as interrupted, of the journal of a job that died. */
final class JournalRecovery {
  private static final ImmutableList<String> SERIES =
      ImmutableList.of("benchmark", "dataset", "backend", "variant", "metric");

  private JournalRecovery() {}

  /** Stores what the job had finished, deletes the journal, and says what it did. */
  static Optional<String> seal(Path journal, Store store) throws IOException {
    List<JsonFields> steps = Files.exists(journal) ? steps(journal) : List.of();
    Optional<String> note =
        steps.isEmpty()
            ? Optional.empty()
            : steps.get(0).has(Records.COMPARISON_KEY)
                ? comparison(steps, store)
                : run(steps, store);
    Files.deleteIfExists(journal);
    return note;
  }

  private static List<JsonFields> steps(Path journal) throws IOException {
    List<JsonFields> steps = new ArrayList<>();
    for (String line : new String(Files.readAllBytes(journal), UTF_8).lines().toList()) {
      try {
        steps.add(new JsonFields(Json.MAPPER.readTree(line), journal.toString()));
      } catch (JacksonException | BenchlineException cutShortOrBlank) {
        // Each line stands by itself.
      }
    }
    return steps;
  }

  private static Optional<String> run(List<JsonFields> lines, Store store) {
    List<Run> steps = lines.stream().map(RunJson::read).toList();
    if (store.holds(steps.get(0).id())) {
      return Optional.empty();
    }
    Run run =
        steps.get(steps.size() - 1).toBuilder()
            .interrupted(true)
            .measurements(steps.stream().flatMap(step -> step.measurements().stream()).toList())
            .attachments(steps.stream().flatMap(step -> step.attachments().stream()).toList())
            .build();
    store.save(run);
    return Optional.of(
        "run " + run.id() + " was interrupted; what it had finished is now in history");
  }

  /** The first step lists every timing as not run, and each later one has the rows of a verdict. */
  private static Optional<String> comparison(List<JsonFields> steps, Store store) {
    String id = steps.get(0).text("id");
    if (steps.size() == 1 || store.holdsWhole(Records.comparison(id))) {
      return Optional.empty();
    }
    Map<List<String>, JsonNode> rows = new LinkedHashMap<>();
    steps.stream()
        .flatMap(step -> step.objects("comparisons").stream())
        .forEach(row -> rows.put(SERIES.stream().map(row::text).toList(), row.node()));
    ObjectNode whole = (ObjectNode) steps.get(0).node();
    whole.put("incomplete", true).putArray("comparisons").addAll(rows.values());
    whole.withObjectProperty("newRun").put("interrupted", true);
    whole
        .withArrayProperty("warnings")
        .add("interrupted: the job died, and these are the verdicts that it had reached");
    store.put(Records.comparison(id), out -> out.write((whole + "\n").getBytes(UTF_8)));
    return Optional.of(
        "an ab was interrupted; to see the verdicts that it had reached: benchline show " + id);
  }
}
