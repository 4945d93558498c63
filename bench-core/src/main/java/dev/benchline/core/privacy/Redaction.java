package dev.benchline.core.privacy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Environment;
import dev.benchline.core.Internal;
import dev.benchline.core.JsonFields;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunJson;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Masks secrets, and writes paths from the project's root. It knows the secrets of an environment
 * from the start, and is told of others. Thread-safe.
 */
@Internal
public final class Redaction {
  /** What stands for a secret. */
  public static final String MASK = "***";

  /**
   * The fields of Benchline's files that hold no user's output, and that a password such as
   * "failed" must not garble.
   */
  private static final ImmutableSet<String> STRUCTURAL =
      ImmutableSet.of(
          "id",
          "tool",
          "started",
          "made",
          "subjects",
          "revision",
          "benchmark",
          "backend",
          "metric",
          "unit",
          "status",
          "cause",
          "verdict",
          "kind",
          "type",
          "role",
          "colour",
          "hash",
          "attachments",
          "workload",
          "fingerprint",
          "input",
          "profile",
          "anchor",
          "anchorRatio",
          "atLeast",
          "split",
          "shard",
          "joinedShards");

  private record Folder(Pattern mention, String name) {}

  private final Secrets secrets = new Secrets();

  /** A folder comes before those that hold it. */
  private final Map<String, Folder> folders =
      new ConcurrentSkipListMap<>(Comparator.<String>reverseOrder());

  public Redaction() {
    this(Environment.PROCESS);
  }

  public Redaction(Environment environment) {
    learn(environment.variables());
  }

  /**
   * Has a project's paths start from its root, and those of its store from the store's usual name.
   */
  @CanIgnoreReturnValue
  public Redaction inProject(Path root, Path store) {
    rename(root, Path.of(""));
    rename(store, store.startsWith(root) ? root.relativize(store) : Path.of(".benchline"));
    return this;
  }

  /** Takes note of the secrets among some variables. */
  public void learn(Map<String, String> variables) {
    variables.forEach(secrets::learn);
  }

  /** Has {@code folder} written as a path from the project's root. */
  public void rename(Path folder, Path fromRoot) {
    if (folder.getNameCount() > 0) {
      Pattern mention =
          Pattern.compile(
              "(?<![\\w./~-])(-[\\w-]++)?"
                  + Pattern.quote(folder.toString())
                  + "(?:(/)(?=[\\w.])|(?![\\w-]|\\.\\w))");
      folders.put(folder.toString(), new Folder(mention, fromRoot.toString()));
    }
  }

  public String withoutSecrets(String text) {
    return secrets.mask(text);
  }

  public String of(String text) {
    String result = text;
    for (Map.Entry<String, Folder> folder : folders.entrySet()) {
      if (result.contains(folder.getKey())) {
        result = renamed(result, folder.getValue());
      }
    }
    return secrets.mask(result);
  }

  private static String renamed(String text, Folder folder) {
    return folder
        .mention
        .matcher(text)
        .replaceAll(
            found -> {
              String slash = Strings.nullToEmpty(found.group(2));
              // After "compiler=", a name with no slash would be looked up on PATH.
              boolean needsDot = slash.isEmpty() || text.startsWith("=", found.start() - 1);
              String name =
                  !folder.name.isEmpty() ? folder.name + slash : needsDot ? "." + slash : "";
              return Matcher.quoteReplacement(Strings.nullToEmpty(found.group(1)) + name);
            });
  }

  public Run of(Run run) {
    ObjectNode json = RunJson.write(run);
    return apply(json) ? RunJson.read(new JsonFields(json, "the run")) : run;
  }

  /** Changes the JSON of a record in place, and says whether it did. */
  @CanIgnoreReturnValue
  public boolean apply(JsonNode json) {
    // A record of an earlier release shows its own secrets, wherever it is redacted.
    for (JsonNode variables : json.findValues("environment")) {
      variables
          .properties()
          .forEach(variable -> secrets.learn(variable.getKey(), variable.getValue().asText()));
    }
    return applyInside(json, false);
  }

  private boolean applyInside(JsonNode json, boolean holdsVariables) {
    boolean changed = false;
    if (json instanceof ObjectNode object) {
      for (Map.Entry<String, JsonNode> field : object.properties()) {
        String key = field.getKey();
        if (holdsVariables && SecretNames.isSecret(key)) {
          changed |= !field.setValue(TextNode.valueOf(MASK)).asText().equals(MASK);
        } else if (holdsVariables || !STRUCTURAL.contains(key)) {
          changed |= applyTo(field.getValue(), key.equals("environment"), field::setValue);
        }
      }
    } else if (json instanceof ArrayNode list) {
      for (int i = 0; i < list.size(); i++) {
        int index = i;
        changed |= applyTo(list.get(i), false, text -> list.set(index, text));
      }
    }
    return changed;
  }

  private boolean applyTo(JsonNode value, boolean holdsVariables, Consumer<JsonNode> replace) {
    if (!value.isTextual()) {
      return applyInside(value, holdsVariables);
    }
    String text = of(value.textValue());
    replace.accept(TextNode.valueOf(text));
    return !text.equals(value.textValue());
  }
}
