package dev.benchline.core.plugin;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Chooses among the formats of one extension point. */
@Internal
public final class Formats {
  private Formats() {}

  /** The one that the user named. {@code kind} is the word for it, such as "results format". */
  public static <F> F named(Map<String, F> formats, String name, String kind) {
    F format = formats.get(name.toLowerCase(Locale.ROOT));
    return Optional.ofNullable(formats.getOrDefault(name, format))
        .orElseThrow(
            () ->
                new BenchlineException(
                    "unknown " + kind + " \"" + name + "\"; " + listed(formats)));
  }

  /** The first, in the map's order, that takes a file. */
  public static <F> Optional<F> recognising(Map<String, F> formats, Predicate<F> takesFile) {
    return formats.values().stream().filter(takesFile).findFirst();
  }

  public static String listed(Map<String, ?> formats) {
    return "the formats are " + String.join(", ", formats.keySet());
  }
}
