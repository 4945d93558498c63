package dev.benchline.report.markdown;

import com.google.common.base.CharMatcher;
import dev.benchline.core.Internal;
import java.util.regex.Pattern;

/**
 * Keeps text from becoming a tag, a link, a mention, a reference or a quick action. For templates.
 */
@Internal
public final class Markdown {
  private static final Pattern MARKUP =
      Pattern.compile(
          "[\\\\`*_\\[\\]<>|~&$]|^[/#+=-]|(?<=^\\d{1,9})[.)](?= )|(?<=www)\\.|:(?=\\S)");

  /** Forges look for these after rendering, so a backslash is no help; a word joiner is. */
  private static final Pattern REFERENCE = Pattern.compile("[@#!](?=\\w)");

  Markdown() {}

  public String text(String text) {
    String escaped = MARKUP.matcher(oneLine(text).strip()).replaceAll("\\\\$0");
    return REFERENCE.matcher(escaped).replaceAll("$0&#8288;");
  }

  /** A code span, inside which nothing is markup. */
  public String code(String text) {
    if (text.isBlank()) {
      return "";
    }
    String fence = "`".repeat(longestBackticks(text) + 1);
    String padding = fence.length() > 1 ? " " : "";
    return fence + padding + oneLine(text) + padding + fence;
  }

  public String codeInTable(String text) {
    return code(text).replace("|", "\\|");
  }

  public String block(String text) {
    String fence = "`".repeat(Math.max(3, longestBackticks(text) + 1));
    return fence + "text\n" + text + "\n" + fence;
  }

  private static String oneLine(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, ' ');
  }

  private static int longestBackticks(String text) {
    return Pattern.compile("`+")
        .matcher(text)
        .results()
        .mapToInt(run -> run.group().length())
        .max()
        .orElse(0);
  }
}
