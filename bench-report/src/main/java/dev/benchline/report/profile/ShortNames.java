package dev.benchline.report.profile;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.benchline.compare.profile.RowKey;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Names that fit a table, and still tell its rows apart. Real ones reach thousands of characters.
 */
final class ShortNames {
  private static final int WIDTH = 56;
  private static final int HEAD = 26;
  private static final int BEFORE_DIFFERENCE = 12;

  private ShortNames() {}

  static Map<RowKey, String> of(List<RowKey> keys) {
    Map<RowKey, String> plain =
        Maps.toMap(
            keys,
            key ->
                key.label().length() <= WIDTH
                    ? key.label()
                    : key.withoutSignature() + key.label().substring(key.name().length()));
    ListMultimap<String, RowKey> alike =
        Multimaps.index(keys, key -> cut(requireNonNull(plain.get(key)), WIDTH));
    return Maps.toMap(
        keys,
        key -> {
          String name = requireNonNull(plain.get(key));
          List<RowKey> lookalikes =
              alike.get(cut(name, WIDTH)).stream()
                  .filter(other -> !other.label().equals(key.label()))
                  .toList();
          if (lookalikes.isEmpty()) {
            return cut(name, WIDTH);
          }
          // Overloads differ only in what was left out.
          Function<RowKey, String> spelling =
              lookalikes.stream().map(plain::get).anyMatch(name::equals)
                  ? RowKey::label
                  : other -> requireNonNull(plain.get(other));
          String own = spelling.apply(key);
          int shared =
              lookalikes.stream()
                  .mapToInt(other -> Strings.commonPrefix(own, spelling.apply(other)).length())
                  .max()
                  .orElseThrow();
          return cut(name, HEAD)
              + cut(own.substring(Math.max(0, shared - BEFORE_DIFFERENCE)), WIDTH - HEAD);
        });
  }

  private static String cut(String text, int width) {
    return Ascii.truncate(text, width, "…");
  }
}
