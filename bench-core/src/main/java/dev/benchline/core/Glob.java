package dev.benchline.core;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import org.apache.commons.io.FilenameUtils;

/**
 * A pattern for names. {@code *} stands for any text, slashes included, and {@code ?} for one
 * character. Brackets mean themselves, since dataset names are full of them.
 */
public record Glob(@JsonValue String pattern) {
  public static final Glob ANY = new Glob("*");

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Glob {
    requireNonNull(pattern);
  }

  public boolean matches(String name) {
    // The library misreads "*?", which means the same as "?*".
    String wildcards = pattern.replaceAll("\\*(\\?+)", "$1*");
    return wildcards.equals(pattern)
        ? FilenameUtils.wildcardMatch(name, pattern)
        : new Glob(wildcards).matches(name);
  }

  @Override
  public String toString() {
    return pattern;
  }
}
