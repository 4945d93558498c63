package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A user's project in a folder of its own, with the command run there. */
final class UserProject {
  /** Short enough for a test, and still enough for a gross slowdown. */
  static final String LOOSELY = " --threshold 100% --format json";

  final Path root;
  final Cli cli;

  UserProject(Path root) {
    this.root = root;
    this.cli = new Cli(root);
  }

  @CanIgnoreReturnValue
  UserProject write(String name, String text) throws IOException {
    Fixtures.write(root.resolve(name), text);
    return this;
  }

  @CanIgnoreReturnValue
  UserProject edit(String name, String before, String after) throws IOException {
    String text = Files.readString(root.resolve(name));
    assertThat(text).contains(before);
    return write(name, text.replace(before, after));
  }

  @CanIgnoreReturnValue
  String commit() throws IOException {
    return Fixtures.commit(root);
  }

  @CanIgnoreReturnValue
  String shell(String script) throws IOException {
    return Fixtures.run(root, "sh", "-ec", script);
  }

  /** A C kernel that gives the value of an expression, which shows what it was built from. */
  static String kernel(String declarations, String expression) {
    return """
        // ==
        // "one" input { 1 }
        %s
        #pragma benchline entry main = f(x: i32) -> i32
        int f(int x) { return x * (%s); }
        """
        .formatted(declarations, expression);
  }

  /** Runs {@code ab} on kernels, whose base must give 1 and whose new side must give 2. */
  void assertSidesGiveOneAndTwo(String arguments) throws IOException {
    JsonNode rows = cli.run(1, "ab " + arguments + LOOSELY).json().get("comparisons");
    assertThat(rows.get(0).get("metric").asText()).as(rows.toString()).isEqualTo("result");
    assertThat(rows.valueStream().filter(row -> row.get("verdict").asText().equals("failed")))
        .allSatisfy(row -> assertThat(row.toString()).contains("expected 1i32, got 2i32"));
  }

  /** The base's and the new side's figure, of a command that prints its own. */
  List<Integer> figures(String arguments) throws IOException {
    JsonNode row = timing(0, arguments);
    return List.of(row.get("base").asInt(), row.get("new").asInt());
  }

  JsonNode timing(int exitCode, String arguments) throws IOException {
    return Iterables.getOnlyElement(
        cli.run(exitCode, "ab " + arguments + LOOSELY).timings("comparisons"));
  }
}
