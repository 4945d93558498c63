package dev.benchline.core.privacy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Environment;
import dev.benchline.core.Internal;
import dev.benchline.core.JsonFields;
import dev.benchline.core.Progress;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunJson;
import dev.benchline.core.result.Series;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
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

  private record Folder(Pattern mention, String name) {}

  private final Secrets secrets = new Secrets();
  private final BiMap<String, String> maskedNames = HashBiMap.create();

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

  /** Takes note of the secrets that a command line assigns, as in {@code API_TOKEN=x ./app}. */
  public void learnAssignments(String commandLine) {
    secrets.learnAssignments(commandLine);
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

  /** For whatever a job tells its user on the way. */
  public Progress masking(Progress shown) {
    return new MaskedProgress(shown, this);
  }

  /** A series as it is recorded. Different series stay different. */
  public Series of(Series series) {
    return new Series(
        name(series.benchmark()),
        name(fromRoot(series.dataset())),
        name(series.backend()),
        name(fromRoot(series.variant())),
        name(series.metric()));
  }

  /** Names that differ only in their secrets are numbered, in the order in which they come. */
  synchronized String name(String name) {
    String known = maskedNames.get(name);
    if (known != null) {
      return known;
    }
    String masked = secrets.maskName(name);
    if (masked.equals(name)) {
      return name;
    }
    String unique = masked;
    for (int number = 2; maskedNames.containsValue(unique); number++) {
      unique = masked + " #" + number;
    }
    maskedNames.put(name, unique);
    return unique;
  }

  public String of(String text) {
    return secrets.mask(fromRoot(text));
  }

  String fromRoot(String text) {
    String result = text;
    for (Map.Entry<String, Folder> folder : folders.entrySet()) {
      if (result.contains(folder.getKey())) {
        result = renamed(result, folder.getValue());
      }
    }
    return result;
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
    return new JsonRedaction(this, secrets).apply(json);
  }
}
