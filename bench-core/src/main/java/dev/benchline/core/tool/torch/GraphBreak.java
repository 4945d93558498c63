package dev.benchline.core.tool.torch;

import dev.benchline.core.suite.SourceText;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A place at which Dynamo had to end a graph and go back to Python. */
public record GraphBreak(String file, int line, String reason) {
  /** The name of the log in a capture. */
  public static final String LOG = "graph_breaks.log";

  private static final Pattern PREFIX = Pattern.compile("(?m)^.*?\\[__graph_breaks\\] ?");
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?m)^Graph break in user code at (.*):(\\d{1,9})\\R+Graph Break Reason: (?:(?:Encountered|Failed to handle) graph break.*\\R+)?(.*)");

  /** Reads what {@code TORCH_LOGS=graph_breaks} prints. */
  public static List<GraphBreak> read(Path log) {
    return ENTRY
        .matcher(PREFIX.matcher(SourceText.read(log)).replaceAll(""))
        .results()
        .map(
            found ->
                new GraphBreak(
                    found.group(1), Integer.parseInt(found.group(2)), found.group(3).strip()))
        .distinct()
        .toList();
  }
}
