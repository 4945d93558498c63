package dev.benchline.compare.explain;

import dev.benchline.core.Internal;
import java.util.List;
import java.util.Locale;

/**
 * One way in which two builds differ.
 *
 * @param name the kernel, pass, group, function or metric
 * @param text whole sentences, with the figures
 */
public record Evidence(Kind kind, String name, String text, List<Exhibit> exhibits) {
  /** Where it was seen. {@code toString} gives the name that JSON uses. */
  public enum Kind {
    KERNEL,
    PASS,
    FUSION,
    CODE,
    MEMORY,
    SIZE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Internal
  @Override
  public List<Exhibit> exhibits() {
    return exhibits;
  }

  @Internal
  public Evidence {
    exhibits = List.copyOf(exhibits);
  }

  Evidence showing(List<Exhibit> others) {
    return new Evidence(kind, name, text, others);
  }
}
