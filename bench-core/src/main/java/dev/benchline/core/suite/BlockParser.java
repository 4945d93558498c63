package dev.benchline.core.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.benchline.core.Program;
import dev.benchline.core.value.Cursor;
import dev.benchline.core.value.StringLiterals;
import dev.benchline.core.value.TextValues;
import dev.benchline.core.value.Value;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Reads a program's test blocks, one after another, with their comment markers blanked out. */
final class BlockParser {
  private static final int MAX_LITERAL_NAME = 50;

  private final Set<String> programTags = new LinkedHashSet<>();
  private final List<Dataset> datasets = new ArrayList<>();
  private final Map<List<String>, Integer> timesNamed = new HashMap<>();

  Spec spec(List<String> warnings) {
    return new Spec(ImmutableSet.copyOf(programTags), List.copyOf(datasets), List.copyOf(warnings));
  }

  void parse(Cursor in) {
    in.skipSpace();
    in.expect("==");

    if (in.takeWord("tags")) {
      in.expect("{");
      while (!in.takeToken("}")) {
        programTags.add(tag(in, "a tag or \"}\""));
      }
    }
    if (in.at("error:") || in.at("property:")) {
      return;
    }
    List<String> entries = entries(in);
    List<Dataset> cases = cases(in);
    for (String entry : entries) {
      cases.forEach(dataset -> add(entry, dataset));
    }
    skipTestOnlyChecks(in);
  }

  /** Numbering restarts in each block, so two blocks can give one entry the same name twice. */
  private void add(String entry, Dataset dataset) {
    int times = timesNamed.merge(List.of(entry, dataset.name()), 1, Integer::sum);
    datasets.add(dataset.forEntry(entry, dataset.name() + (times == 1 ? "" : " (" + times + ")")));
  }

  private static List<String> entries(Cursor in) {
    if (!in.take("entry:")) {
      return List.of(Program.DEFAULT_ENTRY);
    }
    String names = in.takeWhile(c -> c != '\n');
    in.skipSpace();
    return Splitter.on(CharMatcher.whitespace().or(CharMatcher.is(',')))
        .omitEmptyStrings()
        .splitToList(names);
  }

  private static List<Dataset> cases(Cursor in) {
    Map<String, Dataset> cases = new LinkedHashMap<>();
    while (in.peek() != Cursor.END && !in.atWord("structure") && !in.at("warning:")) {
      Dataset dataset = oneCase(in, cases.size());
      if (cases.putIfAbsent(dataset.name(), dataset) != null) {
        throw in.error(
            "multiple datasets with name \"%s\"; put another name, in quotes, before the one on line %s"
                .formatted(dataset.name(), dataset.line()));
      }
    }
    return List.copyOf(cases.values());
  }

  private static Dataset oneCase(Cursor in, int number) {
    long line = in.line();
    String name = in.at("\"") ? StringLiterals.parse(in) : null;
    Set<String> tags = tagsBeforeInput(in);
    Data input =
        tags.contains("random")
            ? generated(in)
            : tags.contains("script")
                ? script(in)
                : tags.contains("python") && in.at("{") ? python(in) : values(in);
    Data expected = null;
    boolean expectsError = in.at("error:");
    if (expectsError) {
      in.skipLine();
      in.skipSpace();
    } else if (in.takeWord("auto")) {
      in.expect("output");
      expected = new Data.Reference();
    } else if (in.takeWord("output")) {
      expected = values(in);
    }
    return new Dataset(
        Program.DEFAULT_ENTRY,
        name == null ? describe(input, number) : name,
        tags,
        input,
        expected,
        expectsError,
        line);
  }

  private static Set<String> tagsBeforeInput(Cursor in) {
    ImmutableSet.Builder<String> tags = ImmutableSet.builder();
    String wanted = "\"input\"";
    while (!in.takeWord("input")) {
      String tag = tag(in, wanted);
      wanted = "\"input\" after \"" + tag + "\" (keywords are in lower case)";
      tags.add(tag);
    }
    return tags.build();
  }

  private static String tag(Cursor in, String wanted) {
    String tag = in.takeWhile(c -> Cursor.isLetter(c) || Cursor.isDigit(c) || c == '_' || c == '-');
    if (tag.isEmpty()) {
      throw in.expected(wanted);
    }
    in.skipSpace();
    return tag;
  }

  private static Data values(Cursor in) {
    return in.at("@")
        ? new Data.InFile(path(in))
        : new Data.Literal(inBraces(in, () -> TextValues.parse(in)));
  }

  private static Data generated(Cursor in) {
    return new Data.Generated(inBraces(in, () -> item(in)));
  }

  private static Data.Item item(Cursor in) {
    if (in.at("[") || !TextValues.comesNext(in)) {
      return new Data.Item(TextValues.parseType(in), null);
    }
    Value constant = TextValues.parse(in);
    return new Data.Item(constant.type(), constant);
  }

  /** Reads up to the brace that closes the first, passing over those in strings. */
  private static Data python(Cursor in) {
    in.take("{");
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    int quote = 0;
    for (int depth = 0; depth > 0 || quote != 0 || !in.takeToken("}"); ) {
      if (in.peek() == Cursor.END) {
        throw in.expected("\"}\"");
      }
      int c = in.next();
      text.write(c);
      if (c == '\\') {
        text.write(in.next());
      } else if (c == '"' || c == '\'') {
        quote = quote == 0 ? c : quote == c ? 0 : quote;
      } else if (quote == 0) {
        depth += c == '{' ? 1 : c == '}' ? -1 : 0;
      }
    }
    return new Data.Python(text.toString(UTF_8).strip());
  }

  private static Data script(Cursor in) {
    if (in.at("@")) {
      return new Data.ScriptFile(path(in));
    }
    in.expect("{");
    Script script = ScriptParser.parse(in);
    in.expect("}");
    return new Data.Scripted(script);
  }

  private static String path(Cursor in) {
    in.expect("@");
    String path = in.takeWhile(c -> c > ' ');
    if (path.isEmpty()) {
      throw in.expected("a file name");
    }
    in.skipSpace();
    return path;
  }

  private static <T> List<T> inBraces(Cursor in, Supplier<T> item) {
    in.expect("{");
    List<T> items = new ArrayList<>();
    while (!in.takeToken("}")) {
      if (in.peek() == Cursor.END || in.atWord("output") || in.atWord("input")) {
        throw in.expected("\"}\"");
      } else if (in.at(",")) {
        throw in.error("values are separated by spaces, not commas");
      }
      items.add(item.get());
    }
    return List.copyOf(items);
  }

  /** Passes over what only {@code futhark test} checks. */
  private static void skipTestOnlyChecks(Cursor in) {
    while (in.peek() != Cursor.END) {
      if (in.takeWord("structure")) {
        in.takeWhile(c -> c != '}');
        in.expect("}");
      } else if (in.at("warning:")) {
        in.skipLine();
        in.skipSpace();
      } else {
        throw in.expected("the end of the block: cases go before \"structure\" and \"warning:\"");
      }
    }
  }

  private static String describe(Data input, int number) {
    if (input instanceof Data.InFile file) {
      return file.path().replaceFirst("\\.gz$", "");
    } else if (input instanceof Data.ScriptFile file) {
      return file.path();
    } else if (input instanceof Data.Python python) {
      return CharMatcher.whitespace().collapseFrom(python.expression(), ' ');
    } else if (input instanceof Data.Scripted scripted) {
      return scripted.script().toString();
    } else if (input instanceof Data.Generated generated) {
      return generated.items().stream().map(Data.Item::toString).collect(joining(" "));
    }
    String text =
        ((Data.Literal) input)
            .values().stream()
                .map(value -> value.print(MAX_LITERAL_NAME + 1))
                .collect(joining(" "));
    String cut =
        text.length() > MAX_LITERAL_NAME ? text.substring(0, MAX_LITERAL_NAME) + "..." : text;
    return "#" + number + " (\"" + cut.replace('\n', ' ') + "\")";
  }
}
