package dev.benchline.core.privacy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableSet;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;

/** One pass of a {@link Redaction} over the JSON of a record. It leaves out no field. */
final class JsonRedaction {
  /** The fields that hold what users name, and that may hold a path into the project. */
  private static final ImmutableSet<String> NAMES_WITH_PATHS =
      ImmutableSet.of("dataset", "variant");

  /**
   * The other fields that identify something, or choose from a fixed set. A password such as
   * "failed" must not garble them.
   */
  private static final ImmutableSet<String> NAMES =
      ImmutableSet.of(
          "id",
          "tool",
          "started",
          "made",
          "subjects",
          "revision",
          "branch",
          "suite",
          "benchmark",
          "backend",
          "metric",
          "unit",
          "status",
          "cause",
          "baseFailure",
          "verdict",
          "facts",
          "kind",
          "type",
          "role",
          "colour",
          "clock",
          "direction",
          "settled",
          "hash",
          "workload",
          "fingerprint",
          "input",
          "profile",
          "anchor",
          "anchorRatio",
          "atLeast",
          "split",
          "shard",
          "joinedShards",
          "programsWithStrayDatasets");

  /** A variable such as CACHE_KEY may hold a commit's id, which does not make that a secret. */
  private static final ImmutableSet<String> HASHES =
      ImmutableSet.of(
          "id",
          "subjects",
          "revision",
          "suite",
          "anchor",
          "hash",
          "workload",
          "fingerprint",
          "input",
          "profile",
          "split");

  private static final Pattern HASH = Pattern.compile("[0-9a-f-]{16,64}");

  private final Redaction redaction;
  private final Secrets secrets;

  /** So that a name reads the same in any other field, such as the label of a side. */
  private final SortedMap<String, String> names = new TreeMap<>();

  private boolean changed;

  JsonRedaction(Redaction redaction, Secrets secrets) {
    this.redaction = redaction;
    this.secrets = secrets;
  }

  /** Changes the JSON in place, and says whether it did. */
  boolean apply(JsonNode json) {
    Map<String, String> fieldOfName = new TreeMap<>();
    rewrite(
        json,
        "",
        (field, text) -> {
          if (isName(field, text)) {
            fieldOfName.putIfAbsent(text, field);
          }
          return text;
        });
    fieldOfName.keySet().forEach(secrets::learnAssignments);
    fieldOfName.forEach(
        (name, field) ->
            names.put(
                name,
                redaction.name(
                    NAMES_WITH_PATHS.contains(field) ? redaction.fromRoot(name) : name)));
    rewrite(json, "", this::redacted);
    return changed;
  }

  private static boolean isName(String field, String text) {
    return (NAMES.contains(field) || NAMES_WITH_PATHS.contains(field)) && !isHash(field, text);
  }

  private static boolean isHash(String field, String text) {
    return HASHES.contains(field) && HASH.matcher(text).matches();
  }

  private String redacted(String field, String text) {
    if (isHash(field, text)) {
      return text;
    }
    String name = names.get(text);
    return name != null && (isName(field, text) || !secrets.mask(text).equals(text))
        ? name
        : redaction.of(text);
  }

  /** {@code change} gets the name of each field that holds text, and that text. */
  @CanIgnoreReturnValue
  private JsonNode rewrite(JsonNode json, String field, BinaryOperator<String> change) {
    if (json.isTextual()) {
      return replaced(json, change.apply(field, json.textValue()));
    } else if (json instanceof ArrayNode list) {
      for (int i = 0; i < list.size(); i++) {
        list.set(i, rewrite(list.get(i), field, change));
      }
    } else if (field.equals("environment")) {
      json.properties()
          .forEach(
              variable ->
                  variable.setValue(
                      redactedVariable(variable.getKey(), variable.getValue(), change)));
    } else if (!field.equals("attachments")) {
      // Attachments are compressed, and were masked before that.
      json.properties()
          .forEach(inner -> inner.setValue(rewrite(inner.getValue(), inner.getKey(), change)));
    }
    return json;
  }

  /** A record of an earlier release shows its own secrets, which its other fields may repeat. */
  private JsonNode redactedVariable(String name, JsonNode value, BinaryOperator<String> change) {
    secrets.learn(name, value.asText());
    return SecretNames.isSecret(name, value.asText())
        ? replaced(value, Redaction.MASK)
        : rewrite(value, "", change);
  }

  private JsonNode replaced(JsonNode old, String text) {
    if (text.equals(old.textValue())) {
      return old;
    }
    changed = true;
    return TextNode.valueOf(text);
  }
}
