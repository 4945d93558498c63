package dev.benchline.core.tool.go;

import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.plugin.InputFile;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The stream of {@code go test -json}, whose events hold the usual text in pieces. */
final class GoEvents {
  private static final Pattern EVENT =
      Pattern.compile("(?m)^\\{.{0,300}\"Action\": ?\"(start|run|output|build-output)\"");

  private GoEvents() {}

  static boolean areIn(InputFile file) {
    return EVENT.matcher(file.beginning(1 << 16)).find();
  }

  /** Gives the lines of one package after another. */
  static void replay(InputFile file, ImportedRun figures, Consumer<String> action) {
    Map<String, StringBuilder> packages = new LinkedHashMap<>();
    TextLines.forEach(
        file,
        line -> {
          if (line.startsWith("{")) {
            JsonFields event = parse(line, file);
            if (packages.isEmpty()) {
              figures.started(event.text("Time", ""));
            }
            String name =
                event.text("Package", event.text("ImportPath", "")).replaceFirst(" \\[.*", "");
            packages
                .computeIfAbsent(name, unused -> new StringBuilder("pkg: " + name + "\n"))
                .append(event.text("Output", ""));
          }
        });
    packages.values().forEach(text -> text.toString().lines().forEach(action));
  }

  private static JsonFields parse(String line, InputFile file) {
    try {
      return new JsonFields(Json.MAPPER.readTree(line), file.path().toString());
    } catch (IOException e) {
      throw Json.error(file.path(), e);
    }
  }
}
