package dev.benchline.core.privacy;

import static java.util.Comparator.comparingInt;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The values that no text may show. Thread-safe. */
final class Secrets {
  /** Output is cut and wrapped, so any piece of a secret that is this long is masked by itself. */
  private static final int PIECE = 12;

  /** A shorter value is masked only as a whole word, and the shortest only after its name. */
  private static final int DISTINCTIVE = 6;

  private static final Pattern COMMONPLACE =
      Pattern.compile("(?is).{0,2}|true|false|yes|off|none|null|.*\\*\\*\\*.*");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?<!\\w)(env\\.\\w++|[A-Z][A-Z0-9_]*+)=(?:\\\\?['\"])*+([^\\s'\"]++)");
  private static final Pattern URL_PASSWORD = Pattern.compile("://[^\\s/:@]*+:([^\\s/@]++)@");

  /** What may well be the name of a file or a dataset by chance. */
  private static final Pattern PLAIN_WORDS =
      Pattern.compile("[A-Za-z][a-z/._-]*|[/._-][a-z/._-]*|\\d+");

  private static final CharMatcher IN_COMMAND_LINES =
      CharMatcher.whitespace().or(CharMatcher.is('='));

  private record Secret(String variable, String value) {
    /** The choice must not depend on the order of the environment. */
    Secret orEarlier(Secret other) {
      return variable.compareTo(other.variable) <= 0 ? this : other;
    }
  }

  /** {@code variable} is empty where the text around it says what the secret is. */
  private record Match(int start, int end, String variable) {}

  private final Map<String, Secret> byPiece = new ConcurrentHashMap<>();
  private final Map<String, Secret> shortSecrets = new ConcurrentHashMap<>();
  private final Map<String, Pattern> shortPatterns = new ConcurrentHashMap<>();

  void learn(String name, String value) {
    if (SecretNames.isSecret(name, value.strip())) {
      add(new Secret(name, value.strip()));
    }
    URL_PASSWORD.matcher(value).results().forEach(url -> add(new Secret(name, url.group(1))));
  }

  /** Takes note of the secrets that a command line assigns, as in {@code API_TOKEN=x ./app}. */
  void learnAssignments(String text) {
    assignments(text).forEach(found -> add(new Secret(found.group(1), found.group(2))));
  }

  private void add(Secret secret) {
    String value = secret.value();
    if (COMMONPLACE.matcher(value).matches()) {
      return;
    } else if (value.length() < PIECE) {
      shortSecrets.merge(value, secret, Secret::orEarlier);
    }
    for (int start = 0; start + PIECE <= value.length(); start++) {
      byPiece.merge(value.substring(start, start + PIECE), secret, Secret::orEarlier);
    }
  }

  String mask(String text) {
    return replace(text, matches(text, true), variable -> Redaction.MASK);
  }

  /**
   * Masks a name. Each mask says which variable it stands for, so that a series keeps its name when
   * a token is replaced. A password that is a plain word renames only a command line.
   */
  String maskName(String name) {
    return replace(
        name,
        matches(name, IN_COMMAND_LINES.matchesAnyOf(name)),
        variable -> variable.isEmpty() ? Redaction.MASK : Redaction.MASK + "(" + variable + ")");
  }

  /** In the order of the text. */
  private List<Match> matches(String text, boolean withPlainWords) {
    List<Match> matches = new ArrayList<>();
    for (int start = 0; !byPiece.isEmpty() && start + PIECE <= text.length(); start++) {
      String piece = text.substring(start, start + PIECE);
      Secret secret = byPiece.get(piece);
      if (secret != null
          && (withPlainWords
              || text.contains(secret.value())
              || !PLAIN_WORDS.matcher(piece).matches())) {
        matches.add(new Match(start, start + PIECE, secret.variable()));
      }
    }
    shortSecrets.forEach(
        (value, secret) -> {
          if (text.contains(value) && (withPlainWords || !PLAIN_WORDS.matcher(value).matches())) {
            shortPatterns
                .computeIfAbsent(value, Secrets::pattern)
                .matcher(text)
                .results()
                .forEach(
                    found -> matches.add(new Match(found.start(), found.end(), secret.variable())));
          }
        });
    assignments(text).forEach(found -> matches.add(new Match(found.start(2), found.end(2), "")));
    URL_PASSWORD
        .matcher(text)
        .results()
        .forEach(url -> matches.add(new Match(url.start(1), url.end(1), "")));
    matches.sort(comparingInt(Match::start).thenComparing(Match::variable));
    return matches;
  }

  private static Pattern pattern(String value) {
    String literal = Pattern.quote(value);
    return Pattern.compile(
        value.length() < DISTINCTIVE ? "(?<!\\w)" + literal + "(?!\\w)" : literal);
  }

  private static Stream<MatchResult> assignments(String text) {
    return ASSIGNMENT
        .matcher(text)
        .results()
        .filter(found -> SecretNames.isSecret(found.group(1), found.group(2)));
  }

  /** Matches that overlap or touch get one mask. */
  private static String replace(String text, List<Match> matches, UnaryOperator<String> maskOf) {
    StringBuilder masked = new StringBuilder();
    int done = 0;
    for (Match match : matches) {
      if (match.start() > done || masked.isEmpty()) {
        masked.append(text, done, match.start()).append(maskOf.apply(match.variable()));
      }
      done = Math.max(done, match.end());
    }
    return masked.append(text, done, text.length()).toString();
  }
}
