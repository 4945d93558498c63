package dev.benchline.core;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Words as a POSIX shell quotes and splits them. Nothing is expanded. */
@Internal
public final class ShellWords {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");
  private static final Pattern PIECE =
      Pattern.compile(
          "(\\s+)|'([^']*)'|\"((?:[^\"\\\\]++|\\\\.)*+)\"|\\\\(.)|([^\\s'\"\\\\]+)",
          Pattern.DOTALL);

  private ShellWords() {}

  public static String quote(String word) {
    return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  public static String join(List<String> words) {
    return words.stream().map(ShellWords::quote).collect(joining(" "));
  }

  public static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    boolean inWord = false;
    Matcher piece = PIECE.matcher(line);
    for (int at = 0; at < line.length(); at = piece.end()) {
      if (!piece.region(at, line.length()).lookingAt()) {
        throw new BenchlineException("a quote is not closed in: " + line);
      }
      if (piece.group(1) == null) {
        String text =
            IntStream.rangeClosed(2, 5)
                .mapToObj(piece::group)
                .filter(Objects::nonNull)
                .collect(joining());
        text = piece.group(3) == null ? text : text.replaceAll("\\\\([\"\\\\$`])", "$1");
        words.add(inWord ? words.remove(words.size() - 1) + text : text);
      }
      inWord = piece.group(1) == null;
    }
    return List.copyOf(words);
  }
}
