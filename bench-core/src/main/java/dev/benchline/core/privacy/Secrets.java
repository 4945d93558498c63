package dev.benchline.core.privacy;

import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The values that no text may show. Thread-safe. */
final class Secrets {

  /** Output is cut and wrapped, so any piece of a secret that is this long is masked by itself. */
  private static final int PIECE = 12;

  /** A shorter value is masked only as a whole word, and the shortest only after its name. */
  private static final int DISTINCTIVE = 6;

  private static final Pattern COMMONPLACE =
      Pattern.compile("(?is).{0,2}|true|false|yes|off|none|null");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?<!\\w)(env\\.\\w++|[A-Z][A-Z0-9_]*+)=([^\\s'\"]++)");
  private static final Pattern URL_PASSWORD = Pattern.compile("://[^\\s/:@]*+:([^\\s/@]++)@");

  private final Set<String> pieces = ConcurrentHashMap.newKeySet();
  private final Map<String, Pattern> shortValues = new ConcurrentHashMap<>();

  void learn(String name, String value) {
    if (SecretNames.isSecret(name)) {
      add(value.strip());
    }
    URL_PASSWORD.matcher(value).results().forEach(url -> add(url.group(1)));
  }

  private void add(String value) {
    if (value.length() >= PIECE) {
      for (int start = 0; start + PIECE <= value.length(); start++) {
        pieces.add(value.substring(start, start + PIECE));
      }
    } else if (!COMMONPLACE.matcher(value).matches()) {
      String literal = Pattern.quote(value);
      shortValues.computeIfAbsent(
          value,
          unused ->
              Pattern.compile(
                  value.length() < DISTINCTIVE ? "(?<!\\w)" + literal + "(?!\\w)" : literal));
    }
  }

  String mask(String text) {
    BitSet hidden = new BitSet();
    for (int start = 0; !pieces.isEmpty() && start + PIECE <= text.length(); start++) {
      if (pieces.contains(text.substring(start, start + PIECE))) {
        hidden.set(start, start + PIECE);
      }
    }
    shortValues.values().stream()
        .flatMap(value -> value.matcher(text).results())
        .forEach(found -> hidden.set(found.start(), found.end()));
    ASSIGNMENT
        .matcher(text)
        .results()
        .filter(found -> SecretNames.isSecret(found.group(1)))
        .forEach(found -> hidden.set(found.start(2), found.end(2)));
    URL_PASSWORD.matcher(text).results().forEach(url -> hidden.set(url.start(1), url.end(1)));
    return without(hidden, text);
  }

  private static String without(BitSet hidden, String text) {
    StringBuilder masked = new StringBuilder();
    int shown = 0;
    for (int next = hidden.nextSetBit(0); next >= 0; next = hidden.nextSetBit(shown)) {
      masked.append(text, shown, next).append(Redaction.MASK);
      shown = hidden.nextClearBit(next);
    }
    return masked.append(text, shown, text.length()).toString();
  }
}
