package dev.benchline.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Cache keys, fingerprints and ids. */
@Internal
public final class Hashes {
  private Hashes() {}

  /**
   * A SHA-256 of the parts' text. Lists and maps are hashed element by element, so that different
   * ones cannot collide.
   */
  public static String of(Object... parts) {
    Hasher hasher = Hashing.sha256().newHasher();
    add(hasher, List.of(parts));
    return hasher.hash().toString();
  }

  /**
   * Sixteen hexadecimal digits that stand for the parts. Stores hold these, so the rule is fixed.
   */
  public static String id(List<String> parts) {
    return Hashing.sha256().hashString(String.join("\0", parts), UTF_8).toString().substring(0, 16);
  }

  private static void add(Hasher hasher, Object part) {
    if (part instanceof Collection<?> items) {
      hasher.putInt(-1 - items.size());
      items.forEach(item -> add(hasher, item));
    } else if (part instanceof Map<?, ?> map) {
      add(hasher, map.entrySet().stream().map(e -> List.of(e.getKey(), e.getValue())).toList());
    } else {
      byte[] text = part.toString().getBytes(UTF_8);
      hasher.putInt(text.length).putBytes(text);
    }
  }
}
