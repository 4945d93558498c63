package dev.benchline.app.config;

import static java.util.Comparator.comparingInt;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Json;
import dev.benchline.core.suite.SourceText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** A table of a TOML file. Errors name the line, and a key that is not known is an error. */
final class TomlTable {
  private final Path file;
  private final List<String> lines;
  private final JsonNode node;
  private final String name;
  private final int firstLine;

  private TomlTable(Path file, List<String> lines, JsonNode node, String name, int firstLine) {
    this.file = file;
    this.lines = lines;
    this.node = node;
    this.name = name;
    this.firstLine = firstLine;
  }

  static TomlTable read(Path file) {
    String text = SourceText.read(file);
    try {
      return new TomlTable(file, text.lines().toList(), new TomlMapper().readTree(text), "", 0);
    } catch (IOException e) {
      throw Json.error(file, e);
    }
  }

  /** Refuses any key but these. */
  @CanIgnoreReturnValue
  TomlTable allowing(String... known) {
    for (String key : keys()) {
      if (!List.of(known).contains(key)) {
        ToIntFunction<String> distance =
            other ->
                LevenshteinDistance.getDefaultInstance().apply(key.toLowerCase(Locale.ROOT), other);
        String hint =
            Stream.of(known)
                .min(comparingInt(distance))
                .filter(nearest -> distance.applyAsInt(nearest) <= 2)
                .map(nearest -> "did you mean \"" + nearest + "\"?")
                .orElse("the keys are " + String.join(", ", known));
        throw error(
            key,
            "unknown key \""
                + key
                + '"'
                + (name.isEmpty() ? "" : " in [" + name + "]")
                + "; "
                + hint);
      }
    }
    return this;
  }

  List<String> keys() {
    return ImmutableList.copyOf(node.fieldNames());
  }

  boolean has(String key) {
    return node.has(key);
  }

  /** A number or a boolean stands for its text. */
  Optional<String> text(String key) {
    if (node.path(key).isContainerNode()) {
      throw error(key, '"' + key + "\" must be text in quotes");
    }
    return Optional.ofNullable(node.get(key)).map(JsonNode::asText);
  }

  /** False if it is absent. */
  boolean flag(String key) {
    String text = text(key).orElse("false").strip().toLowerCase(Locale.ROOT);
    if (!text.equals("true") && !text.equals("false")) {
      throw error(key, '"' + key + "\" must be true or false");
    }
    return text.equals("true");
  }

  /** Reads a key that must be there; the parser's complaint gets the key's line. */
  <T> T required(String key, Function<String, T> parser) {
    String text =
        text(key).orElseThrow(() -> error(key, "[" + name + "] needs the key \"" + key + '"'));
    try {
      return parser.apply(text);
    } catch (BenchlineException e) {
      throw error(key, String.valueOf(e.getMessage()));
    }
  }

  /** A list of texts, or one text that {@code split} takes apart. */
  List<String> texts(String key, Function<String, List<String>> split) {
    JsonNode value = node.path(key);
    if (value.isArray() && value.valueStream().allMatch(JsonNode::isValueNode)) {
      return value.valueStream().map(JsonNode::asText).toList();
    }
    return has(key) ? required(key, split) : List.of();
  }

  Map<String, String> textMap() {
    return Maps.toMap(keys(), key -> text(key).orElseThrow());
  }

  /** Empty if it is absent. */
  TomlTable table(String key) {
    if (has(key) && !node.path(key).isObject()) {
      throw error(key, '"' + key + "\" must be a table, as in [" + qualified(key) + "]");
    }
    return new TomlTable(
        file, lines, node.path(key), qualified(key), lineOf(key, firstLine).orElse(firstLine));
  }

  /** The tables of {@code [[key]]}, or the single one of {@code [key]}. */
  List<TomlTable> tables(String key) {
    if (!node.path(key).isArray()) {
      return has(key) ? List.of(table(key)) : List.of();
    }
    List<TomlTable> tables = new ArrayList<>();
    int line = firstLine - 1;
    for (JsonNode item : node.path(key)) {
      if (!item.isObject()) {
        throw error(key, '"' + key + "\" must be tables, as in [[" + qualified(key) + "]]");
      }
      line = lineOf(key, line + 1).orElse(line);
      tables.add(new TomlTable(file, lines, item, qualified(key), Math.max(line, 0)));
    }
    return tables;
  }

  BenchlineException error(String key, String problem) {
    return new BenchlineException(
        file + ":" + (lineOf(key, firstLine).orElse(firstLine) + 1) + ": " + problem);
  }

  private String qualified(String key) {
    return name.isEmpty() ? key : name + "." + key;
  }

  /** The parser keeps no positions, so the key is looked for in the text. */
  private OptionalInt lineOf(String key, int from) {
    Pattern use =
        Pattern.compile(
            "^(?:[^#]*[\\s\\[{,.])?[\"']?" + Pattern.quote(key) + "[\"']?\\s{0,200}+[=\\].]");
    return IntStream.range(from, lines.size())
        .filter(i -> use.matcher(lines.get(i)).find())
        .findFirst();
  }
}
