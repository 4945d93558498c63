package dev.benchline.compare.pass;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.benchline.core.pass.IrSyntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the lines that are alike but for their names, and yet use other values or branch elsewhere.
 */
final class Renaming {
  private final IrSyntax baseSyntax;
  private final IrSyntax headSyntax;
  private final Map<String, String> inHead = new HashMap<>();
  private final Map<String, String> inBase = new HashMap<>();

  private Renaming(IrSyntax baseSyntax, IrSyntax headSyntax) {
    this.baseSyntax = baseSyntax;
    this.headSyntax = headSyntax;
  }

  static List<TextDiff.Row> checked(
      List<TextDiff.Row> rows, IrSyntax baseSyntax, IrSyntax headSyntax) {
    Renaming renaming = new Renaming(baseSyntax, headSyntax);
    // A name can be used above its definition, and in MLIR be defined again.
    Lists.reverse(rows).forEach(renaming::define);
    List<TextDiff.Row> checked = new ArrayList<>();
    for (TextDiff.Row row : rows) {
      renaming.define(row);
      checked.add(
          row.same() && !Objects.equals(row.base(), row.head()) && !renaming.agrees(row)
              ? new TextDiff.Row(row.base(), row.head(), false)
              : row);
    }
    return checked;
  }

  private void define(TextDiff.Row row) {
    List<String> before = names(defining(row.base()), baseSyntax);
    List<String> after = names(defining(row.head()), headSyntax);
    if (row.same()) {
      Streams.forEachPair(
          before.stream(),
          after.stream(),
          (base, head) -> {
            inHead.put(base, head);
            inBase.put(head, base);
          });
    } else {
      before.forEach(inHead::remove);
      after.forEach(inBase::remove);
    }
  }

  /**
   * A value that an edited line defines has no known counterpart, and agrees with any other such.
   */
  private boolean agrees(TextDiff.Row row) {
    return Streams.zip(
            names(row.base(), baseSyntax).stream(),
            names(row.head(), headSyntax).stream(),
            (base, head) ->
                inHead.getOrDefault(base, head).equals(head)
                    && inBase.getOrDefault(head, base).equals(base))
        .allMatch(Boolean::booleanValue);
  }

  private static String defining(@Nullable String line) {
    String text = Strings.nullToEmpty(line).strip();
    return text.endsWith(":") || text.startsWith("define ")
        ? text
        : text.substring(0, Math.max(0, text.indexOf(" = ")));
  }

  private static List<String> names(@Nullable String line, IrSyntax syntax) {
    List<String> names = new ArrayList<>();
    syntax.renamed(
        Strings.nullToEmpty(line).strip(),
        name -> {
          names.add(name);
          return name;
        });
    return names;
  }
}
