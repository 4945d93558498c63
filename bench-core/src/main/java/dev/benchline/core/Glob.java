package dev.benchline.core;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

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
    int at = 0;
    int lastStar = -1;
    int swallowed = 0;
    for (int i = 0; i < name.length(); ) {
      boolean more = at < pattern.length();
      if (more && pattern.charAt(at) == '*') {
        lastStar = at++;
        swallowed = i;
      } else if (more && (pattern.charAt(at) == '?' || pattern.charAt(at) == name.charAt(i))) {
        at++;
        i++;
      } else if (lastStar >= 0) {
        at = lastStar + 1;
        i = ++swallowed;
      } else {
        return false;
      }
    }
    return pattern.substring(at).chars().allMatch(c -> c == '*');
  }

  @Override
  public String toString() {
    return pattern;
  }
}
