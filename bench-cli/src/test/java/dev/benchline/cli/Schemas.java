package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.benchline.core.Fixtures;
import dev.benchline.core.ShellWords;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Holds the JSON that any test gets from a command to its published schema. */
final class Schemas {
  private static final Path FOLDER = Fixtures.CHECKOUT.resolve("docs/schemas");
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12, builder -> builder.schemas(Schemas::text));

  private Schemas() {}

  static void check(String arguments, JsonNode json) {
    String name =
        switch (ShellWords.split(arguments).get(0)) {
          case "run", "show", "record", "history" ->
              json.has("runs") ? "history" : json.has("comparisons") ? "comparisons" : "run";
          case "ab", "vs", "compare", "comment" -> "comparisons";
          case "passes" -> arguments.startsWith("passes diverge") ? "divergences" : "passes";
          default -> ShellWords.split(arguments).get(0);
        };
    assertThat(REGISTRY.getSchema(SchemaLocation.of("schemas:/" + name + ".json")).validate(json))
        .as(arguments)
        .isEmpty();
  }

  private static String text(String location) {
    try {
      return Files.readString(FOLDER.resolve(location.substring(location.lastIndexOf('/') + 1)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
